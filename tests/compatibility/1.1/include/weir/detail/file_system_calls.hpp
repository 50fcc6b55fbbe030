// A weir_file_system as its caller sees it. The host, the test kit and the verifier all call through this.
#pragma once

#include <weir/file_system.hpp>

namespace weir::detail {

/// Behaves as FileSystem says, and throws a bug where the component breaks the rules.
class FileSystemCalls {
 public:
  using TakeBytes = std::function<void(std::string_view)>;

  /// The instance `self` must outlive this and its uploads.
  FileSystemCalls(const weir_component& component, void* self)
      : table_(sized_copy(*static_cast<const weir_file_system*>(component.table))), self_(self) {}

  bool can_list() const { return table_.list != nullptr; }
  bool can_write() const { return table_.create != nullptr; }
  bool can_move() const { return table_.move != nullptr; }
  bool can_hand_over() const { return table_.hand_over != nullptr; }

  std::optional<StoredEntry> stat(const std::string& path) const {
    const std::vector<StoredEntry> found = entries(table_.stat, path);
    if (found.size() > 1) throw bug("`stat` gave several entries");
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  std::vector<StoredEntry> list(const std::string& folder) const {
    if (!can_list()) return {};
    std::vector<StoredEntry> found = entries(table_.list, folder);
    for (const StoredEntry& entry : found) {
      const bool is_plain = !entry.name.empty() && entry.name.find('/') == std::string::npos;
      if (!is_plain)
        throw bug("`list` gave the name " + quote(entry.name) + ", which is empty or has a slash");
    }
    return found;
  }

  void read(const ReadRequest& request, const TakeBytes& take) const {
    const std::uint64_t wanted = request.count.value_or(WEIR_UNKNOWN_SIZE);
    std::uint64_t given = 0;
    const TakeBytes counting = [&](std::string_view bytes) {
      if (bytes.size() > wanted - given) throw failure("it gave more bytes than its length allows");
      given += bytes.size();
      take(bytes);
    };
    const Bytes output(counting);
    const weir_read_request raw{sizeof raw, request.path.c_str(), to_c(request.version), request.offset,
                                wanted};
    call(table_.read, self_, &raw, &output);
    if (request.count && given < wanted) {
      throw failure("it is cut short: it ends after " + std::to_string(request.offset + given) + " bytes");
    }
  }

  std::unique_ptr<Upload> create(const std::string& path) const {
    if (!can_write()) throw mistake("this file system can only be read");
    return std::make_unique<CalledUpload>(*this, path);
  }

  void remove(const std::string& path) const {
    if (!can_write()) throw mistake("this file system can only be read");
    call(table_.remove, self_, path.c_str());
  }

  void move(const std::string& from, const std::string& version, const std::string& to) const {
    if (!can_move()) throw mistake("this file system can't move files");
    call(table_.move, self_, from.c_str(), to_c(version), to.c_str());
  }

  void commit_ticket(const std::string& path, const std::string& ticket) const {
    call(table_.commit_ticket, self_, path.c_str(), to_c(ticket));
  }
  void abort_ticket(const std::string& path, const std::string& ticket) const {
    call(table_.abort_ticket, self_, path.c_str(), to_c(ticket));
  }

 private:
  struct Entries : weir_entry_output {
    explicit Entries(std::vector<StoredEntry>& all_)
        : weir_entry_output{sizeof(weir_entry_output), keep}, all(all_) {}

    static weir_status keep(const weir_entry_output* self, const weir_entry* theirs, weir_error* error) {
      return guard(error, [&] {
        const weir_entry raw = sized_copy(*theirs);
        StoredEntry entry{.name = std::string(from_c(raw.name)),
                          .is_folder = (raw.flags & WEIR_ENTRY_FOLDER) != 0,
                          .modified = raw.modified,
                          .version = std::string(from_c(raw.version)),
                          .has_ranges = (raw.flags & WEIR_ENTRY_WHOLE) == 0};
        if (raw.length != WEIR_UNKNOWN_SIZE) entry.length = raw.length;
        static_cast<const Entries*>(self)->all.push_back(std::move(entry));
      });
    }

    std::vector<StoredEntry>& all;
  };

  struct Bytes : weir_byte_output {
    explicit Bytes(const TakeBytes& take_) : weir_byte_output{sizeof(weir_byte_output), pass}, take(take_) {}

    static weir_status pass(const weir_byte_output* self, const char* bytes, std::size_t count,
                            weir_error* error) {
      return guard(error, [&] { static_cast<const Bytes*>(self)->take({bytes, count}); });
    }

    const TakeBytes& take;
  };

  class CalledUpload final : public Upload {
   public:
    CalledUpload(const FileSystemCalls& calls, const std::string& path)
        : table_(calls.table_), self_(calls.self_) {
      call(table_.create, self_, path.c_str(), &upload_);
    }
    CalledUpload(const CalledUpload&) = delete;
    CalledUpload& operator=(const CalledUpload&) = delete;
    ~CalledUpload() override { table_.free_upload(self_, upload_); }

    void write(std::string_view bytes) override {
      call(table_.write, self_, upload_, bytes.data(), bytes.size());
    }
    void finish() override { call(table_.finish, self_, upload_); }
    void commit() override { call(table_.commit, self_, upload_); }
    std::string hand_over() override {
      if (!table_.hand_over) throw mistake("this file system can't hand an upload over");
      std::string ticket;
      const TakeBytes keep = [&](std::string_view bytes) { ticket += bytes; };
      const Bytes output(keep);
      call(table_.hand_over, self_, upload_, &output);
      return ticket;
    }

   private:
    weir_file_system table_;
    void* self_;
    void* upload_ = nullptr;
  };

  std::vector<StoredEntry> entries(decltype(weir_file_system::stat) function, const std::string& path) const {
    std::vector<StoredEntry> all;
    const Entries output(all);
    call(function, self_, path.c_str(), &output);
    return all;
  }

  weir_file_system table_;
  void* self_;
};

}  // namespace weir::detail
