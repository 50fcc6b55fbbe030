#include <filesystem>
#include <fstream>
#include <random>
#include <weir/file_system.hpp>
#include <weir/plugin.hpp>

namespace {

namespace fs = std::filesystem;

// Nobody sees the file before the commit, and dropping the upload takes it back.
class MyUpload : public weir::Upload {
 public:
  MyUpload(const fs::path& root, fs::path target)
      : target_(std::move(target)),
        hidden_(root / ("." + std::to_string(std::random_device()()))),
        file_(hidden_, std::ios::binary) {
    check();
  }
  MyUpload(const MyUpload&) = delete;
  MyUpload& operator=(const MyUpload&) = delete;
  ~MyUpload() override {
    std::error_code gone;
    fs::remove(hidden_, gone);
  }

  void write(std::string_view bytes) override {
    file_ << bytes;
    check();
  }
  void finish() override {
    file_.close();
    check();
  }
  void commit() override {
    fs::create_directories(target_.parent_path());
    fs::rename(hidden_, target_);
  }

 private:
  void check() const {
    if (!file_) throw weir::failure("it can't be written");
  }

  fs::path target_;
  fs::path hidden_;
  std::ofstream file_;
};

// A folder stands in for your store. Every format then works at its URLs, with globs, compression and state.
// Only stat() and read() are required. Many threads call it at once.
class MyFileSystem : public weir::FileSystem {
 public:
  static weir::Description describe() {
    return weir::Description("@name@", "Serves the files of a folder as @name@://PATH.")
        .option<std::string>("root", "The folder.", ".")
        .example(R"({"root": "."})")
        .schemes({"@name@"});
  }

  // The options are a step's "storage".
  MyFileSystem(const weir::Options& options, weir::Services /*services*/)
      : root_(options.get<std::string>("root")) {}

  std::optional<weir::StoredEntry> stat(const std::string& url) override {
    if (!fs::exists(place_of(url))) return std::nullopt;
    return entry_at(place_of(url));
  }

  std::vector<weir::StoredEntry> list(const std::string& url) override {
    std::vector<weir::StoredEntry> entries;
    if (!fs::is_directory(place_of(url))) return entries;
    for (const auto& item : fs::directory_iterator(place_of(url))) entries.push_back(entry_at(item));
    return entries;
  }

  void read(const weir::ReadRequest& request, const weir::ByteOutput& out) override {
    std::ifstream file(place_of(request.path), std::ios::binary);
    check_version(request.path, request.version);
    std::string bytes(request.count.value_or(0), '\0');  // The host asks for a few MiB at a time.
    file.seekg(static_cast<std::streamoff>(request.offset));
    if (!file.read(bytes.data(), std::ssize(bytes))) throw weir::failure("it can't be read");
    out.write(bytes);
  }

  std::unique_ptr<weir::Upload> create(const std::string& url) override {
    return std::make_unique<MyUpload>(root_, place_of(url));
  }

  void remove(const std::string& url) override { fs::remove(place_of(url)); }

  void move(const std::string& from, const std::string& version, const std::string& to) override {
    check_version(from, version);
    fs::create_directories(place_of(to).parent_path());
    fs::rename(place_of(from), place_of(to));
  }

 private:
  fs::path place_of(const std::string& url) const { return root_ / url.substr(url.find("://") + 3); }

  static weir::StoredEntry entry_at(const fs::path& place) {
    const std::string name = place.filename().string();
    if (fs::is_directory(place)) return {.name = name, .is_folder = true};
    const std::uint64_t length = fs::file_size(place);
    const auto time = static_cast<std::int64_t>(fs::last_write_time(place).time_since_epoch().count());
    return {.name = name, .length = length, .version = std::to_string(length) + " " + std::to_string(time)};
  }

  void check_version(const std::string& url, const std::string& version) const {
    if (entry_at(place_of(url)).version != version) throw weir::failure("it has changed");
  }

  fs::path root_;
};

}  // namespace

WEIR_PLUGIN("@name@", "0.1.0", MyFileSystem)
