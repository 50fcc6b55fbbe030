#include <weir/error.hpp>

#include "files/local/folders.hpp"
#include "files/local/parcels.hpp"
#include "files/name_pattern.hpp"

namespace weir::core {
namespace {

class LocalFile final : public ScratchFile {
 public:
  LocalFile(Disk& disk, Descriptor file) : disk_(disk), file_(std::move(file)) {}

  FileFacts facts() const override { return file_.facts(); }
  std::optional<std::size_t> read(std::span<char> into) override {
    constexpr std::chrono::milliseconds patience(25);
    return file_.read(into.data(), into.size(), patience);
  }
  void read_at(std::uint64_t offset, std::span<char> into) const override {
    disk_.read_at(file_, offset, into);
  }
  void write(std::string_view bytes) override { disk_.write(file_, bytes); }

 private:
  Disk& disk_;
  Descriptor file_;
};

class LocalStream final : public WritableFile {
 public:
  LocalStream(const std::string& path, const OutputSettings& settings)
      : settings_(settings),
        file_(path == "-" ? Descriptor::standard_output() : Descriptor::append(path, settings.waiting)),
        is_seen_(!is_null_device(path)),
        is_standard_output_(path == "-" || path == "/dev/stdout") {}

  void write(std::string_view bytes) override {
    if (is_seen_) settings_.published();
    try {
      file_.write(bytes, settings_.waiting);
    } catch (const ClosedPipe&) {
      if (is_standard_output_) settings_.output_closed();
      throw;
    }
  }
  void close() override { file_.close(); }

 private:
  const OutputSettings& settings_;
  Descriptor file_;
  bool is_seen_;
  bool is_standard_output_;
};

void check_target(const std::string& path, const OutputSettings& settings) {
  const auto old = file_facts(path);
  if ((old && old->is_folder) || !fs::path(path).has_filename())
    throw failure("it is a folder").in_file(path);
  if (old) check_writable(path);
  if (old && settings.mode != OutputSettings::Mode::Append) check_replaceable(path);
}

class LocalFileSystem final : public FileSystem {
 public:
  explicit LocalFileSystem(Disk& disk) : disk_(disk) {}

  std::optional<FileFacts> facts(const fs::path& path) override { return file_facts(path); }

  std::vector<std::string> list(const fs::path& folder) override {
    std::vector<std::string> names;
    std::error_code error;
    fs::directory_iterator entry(folder.empty() ? "." : folder, error);
    for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
      names.push_back(entry->path().filename().string());
    }
    const bool is_no_folder =
        error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
    if (error && !is_no_folder) throw failure("can't be listed: " + error.message()).in_file(folder.string());
    return names;
  }

  bool is_true_folder(const fs::path& path) override { return core::is_true_folder(path); }

  bool is_dangling_link(const fs::path& path) override {
    std::error_code missing;
    return fs::is_symlink(path, missing) && !fs::exists(path, missing);
  }

  bool name_matches(const std::string& pattern, const std::string& name) override {
    return fits_pattern(comparable(pattern), comparable(name));
  }

  std::optional<std::string> identity(const std::string& path) override {
    if (is_null_device(path)) return std::nullopt;
    if (path == "-" || path == "/dev/stdout") return "-";
    if (is_descriptor_path(path)) return path;
    return comparable(resolved(path));
  }

  std::unique_ptr<ReadableFile> open(const std::string& path) override {
    Descriptor file = path == "-" ? Descriptor::standard_input() : disk_.open(path, path);
    return std::make_unique<LocalFile>(disk_, std::move(file));
  }

  std::unique_ptr<ScratchFile> scratch() override {
    return std::make_unique<LocalFile>(disk_, disk_.scratch());
  }

  bool move(const fs::path& from, const fs::path& to) override { return move_on_disk(disk_, from, to); }
  void settle(const fs::path& folder) override { sync_folder(disk_, folder.empty() ? "." : folder); }

  bool is_stream(const std::string& path) override {
    if (path == "-" || is_descriptor_path(path)) return true;
    const auto found = file_facts(path);
    return found && !found->is_regular && !found->is_folder;
  }

  std::unique_ptr<WritableFile> open_stream(const std::string& path,
                                            const OutputSettings& settings) override {
    return std::make_unique<LocalStream>(path, settings);
  }

  void check_may_stage(const std::string& first, const OutputSettings& settings) override {
    check_target(first, settings);
    fs::path folder = resolved(first).parent_path();
    while (!file_facts(folder) && folder.has_relative_path()) folder = folder.parent_path();
    if (!is_true_folder(folder)) throw failure("it is not a folder").in_file(folder.string());
    check_writable(folder);
  }

  void check_parcel(const Parcel& parcel) override { find_parcel(parcel); }
  void discard(const Parcel& parcel) override { remove_parcel(parcel); }

  std::unique_ptr<Stage> stage(const std::string& first, const fs::path& folder,
                               const OutputSettings& settings) override {
    check_target(first, settings);
    // A rename stays on one disk, so a lone file is staged where its link leads.
    const fs::path target = resolved(first);
    return stage_on_disk(disk_, folder.empty() ? target.parent_path() : resolved(folder), target, settings);
  }

 private:
  Disk& disk_;
};

}  // namespace

std::unique_ptr<FileSystem> file_system_on(Disk& disk) { return std::make_unique<LocalFileSystem>(disk); }

std::unique_ptr<ReadableFile> readable_on(Disk& disk, Descriptor file) {
  return std::make_unique<LocalFile>(disk, std::move(file));
}

FileSystem& local_file_system() {
  static Disk disk;
  static LocalFileSystem files(disk);
  return files;
}

}  // namespace weir::core
