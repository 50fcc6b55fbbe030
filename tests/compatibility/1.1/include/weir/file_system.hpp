// File systems, which serve URLs or what is inside archives. abi/file_system.h gives the rules.
//
// plugin.hpp doesn't include this.
#pragma once

#include <weir/abi/file_system.h>

#include <weir/detail/tables.hpp>

namespace weir {

/// See weir_entry.
struct StoredEntry {
  std::string name = {};
  bool is_folder = false;
  std::optional<std::uint64_t> length = {};
  std::int64_t modified = 0;  // As a TimestampTz.
  std::string version = {};
  bool has_ranges = true;  // If not, it is read only from its start to its end.
};

/// See weir_read_request.
struct ReadRequest {
  std::string path;
  std::string version;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> count;  // None where the file's length is not known.
};

/// Where the bytes of a read go. It throws Stopped once no more are wanted.
class ByteOutput {
 public:
  explicit ByteOutput(const weir_byte_output& output) : output_(&output) {}

  void write(std::string_view bytes) const {
    detail::call(output_->write, output_, bytes.data(), bytes.size());
  }

 private:
  const weir_byte_output* output_;
};

/// A file that nobody sees before its commit. Its destructor aborts one that has had none.
class Upload {
 public:
  virtual ~Upload() = default;

  virtual void write(std::string_view bytes) = 0;
  /// No more will be written: does all that can fail and that nobody can see.
  virtual void finish() {}
  virtual void commit() = 0;
  /// In place of commit(), where the file system has commit_ticket(). The destructor then aborts nothing.
  virtual std::string hand_over() { throw bug("its uploads have no hand_over()"); }
};

namespace detail {
template <class T>
struct FileSystemTable;
}

/// A class derived from this has `static Description describe()`, which gives schemes() or extensions(), and
/// a constructor `(const Options&, Services)`, which has no effects. Many threads call it at once. It
/// overrides, in public, as much as it can do.
class FileSystem {
 public:
  template <class T>
  using OwnTable = detail::FileSystemTable<T>;

  virtual ~FileSystem() = default;

  /// Nothing if there is no such file or folder.
  virtual std::optional<StoredEntry> stat(const std::string& path) = 0;
  virtual void read(const ReadRequest& request, const ByteOutput& out) = 0;
  virtual std::vector<StoredEntry> list(const std::string& /*folder*/) { return {}; }

  virtual std::unique_ptr<Upload> create(const std::string& /*path*/) {
    throw failure("it can't be written");
  }
  virtual void remove(const std::string& /*path*/) { throw failure("it can't be removed"); }
  virtual void move(const std::string& /*from*/, const std::string& /*version*/, const std::string& /*to*/) {
    throw failure("it can't be moved");
  }

  // For an upload that a shard has handed over. Override both or neither.
  virtual void commit_ticket(const std::string& /*path*/, const std::string& /*ticket*/) {}
  virtual void abort_ticket(const std::string& /*path*/, const std::string& /*ticket*/) {}
};

namespace detail {

template <class T>
struct FileSystemTable {
  using Given = Services;
  using Make = std::function<std::unique_ptr<FileSystem>(const Options&, Services&)>;

  struct InstanceOf : Instance {
    InstanceOf(Options options_, Services services_, const Make& make)
        : Instance(options_, services_), object(make(options, services)) {}
    static InstanceOf& of(void* self) { return static_cast<InstanceOf&>(*static_cast<Instance*>(self)); }

    std::unique_ptr<FileSystem> object;
  };

  static void add(const weir_entry_output* output, const StoredEntry& entry) {
    weir_entry raw{sizeof raw,       0,
                   to_c(entry.name), entry.length.value_or(WEIR_UNKNOWN_SIZE),
                   entry.modified,   to_c(entry.version)};
    if (entry.is_folder) raw.flags |= WEIR_ENTRY_FOLDER;
    if (!entry.has_ranges) raw.flags |= WEIR_ENTRY_WHOLE;
    call(output->add, output, &raw);
  }
  static void stat(InstanceOf& me, const char* path, const weir_entry_output* output) {
    if (const auto entry = me.object->stat(path)) add(output, *entry);
  }
  static void list(InstanceOf& me, const char* path, const weir_entry_output* output) {
    for (const StoredEntry& entry : me.object->list(path)) add(output, entry);
  }
  static void read(InstanceOf& me, const weir_read_request* raw, const weir_byte_output* output) {
    ReadRequest request{raw->path, std::string(from_c(raw->version)), raw->offset, std::nullopt};
    if (raw->count != WEIR_UNKNOWN_SIZE) request.count = raw->count;
    me.object->read(request, ByteOutput(*output));
  }

  static void create(InstanceOf& me, const char* path, void** upload) {
    *upload = me.object->create(path).release();
  }
  static void write(InstanceOf& /*me*/, void* upload, const char* bytes, std::size_t count) {
    static_cast<Upload*>(upload)->write({bytes, count});
  }
  static void finish(InstanceOf& /*me*/, void* upload) { static_cast<Upload*>(upload)->finish(); }
  static void commit(InstanceOf& /*me*/, void* upload) { static_cast<Upload*>(upload)->commit(); }
  static void free_upload(void* /*self*/, void* upload) {
    std::default_delete<Upload>()(static_cast<Upload*>(upload));
  }
  static void remove(InstanceOf& me, const char* path) { me.object->remove(path); }
  static void move(InstanceOf& me, const char* from, weir_text version, const char* to) {
    me.object->move(from, std::string(from_c(version)), to);
  }

  static void hand_over(InstanceOf& /*me*/, void* upload, const weir_byte_output* ticket) {
    ByteOutput(*ticket).write(static_cast<Upload*>(upload)->hand_over());
  }
  static void commit_ticket(InstanceOf& me, const char* path, weir_text ticket) {
    me.object->commit_ticket(path, std::string(from_c(ticket)));
  }
  static void abort_ticket(InstanceOf& me, const char* path, weir_text ticket) {
    me.object->abort_ticket(path, std::string(from_c(ticket)));
  }

  static constexpr std::uint32_t kind = WEIR_FILE_SYSTEM;

  /// The host learns what it can't do from the functions that are missing.
  WEIR_DETAIL_LOCAL static const weir_file_system* table() {
    constexpr bool lists = !std::is_same_v<decltype(&T::list), decltype(&FileSystem::list)>;
    constexpr bool writes = !std::is_same_v<decltype(&T::create), decltype(&FileSystem::create)>;
    constexpr bool moves = !std::is_same_v<decltype(&T::move), decltype(&FileSystem::move)>;
    constexpr bool hands_over =
        !std::is_same_v<decltype(&T::commit_ticket), decltype(&FileSystem::commit_ticket)>;
    static_assert(!writes || !std::is_same_v<decltype(&T::remove), decltype(&FileSystem::remove)>,
                  "a file system with create() overrides remove() too");
    static_assert(
        hands_over != std::is_same_v<decltype(&T::abort_ticket), decltype(&FileSystem::abort_ticket)>,
        "a file system overrides both commit_ticket() and abort_ticket(), or neither");
    static constexpr weir_file_system functions{sizeof functions,
                                                Guarded<stat>::call,
                                                lists ? Guarded<list>::call : nullptr,
                                                Guarded<read>::call,
                                                writes ? Guarded<create>::call : nullptr,
                                                Guarded<write>::call,
                                                Guarded<finish>::call,
                                                Guarded<commit>::call,
                                                free_upload,
                                                Guarded<remove>::call,
                                                moves ? Guarded<move>::call : nullptr,
                                                hands_over ? Guarded<hand_over>::call : nullptr,
                                                Guarded<commit_ticket>::call,
                                                Guarded<abort_ticket>::call};
    return &functions;
  }
};

}  // namespace detail
}  // namespace weir
