// The test kit for a file system, which test.hpp doesn't include:
//
//     const Mounted files(Plugin(WEIR_PLUGIN_FILE).step("acme", {{"root", "/tmp/acme"}}));
//     files.write("acme://a.txt", "hello");
//     expect(files.read("acme://a.txt"), std::string("hello"));
#pragma once

#include <weir/detail/file_system_calls.hpp>
#include <weir/test.hpp>

namespace weir::test {

/// An instance of a file system, called through the C ABI. Each function throws the Error that it fails with.
class Mounted {
 public:
  /// The step's options are the `storage`. An archive is given with Step::file().
  explicit Mounted(Step step)
      : step_(std::move(step)),
        instance_(step_.find(WEIR_FILE_SYSTEM), step_.scene_),
        calls_(step_.find(WEIR_FILE_SYSTEM), instance_.self) {}

  std::optional<StoredEntry> stat(const std::string& path) const { return calls_.stat(path); }

  /// The names, sorted, with a slash after each folder's.
  TextList list(const std::string& folder) const {
    TextList names;
    for (const StoredEntry& entry : calls_.list(folder))
      names.push_back(entry.name + (entry.is_folder ? "/" : ""));
    std::sort(names.begin(), names.end());
    return names;
  }

  std::string read(const ReadRequest& request) const {
    std::string bytes;
    calls_.read(request, [&](std::string_view piece) { bytes += piece; });
    return bytes;
  }

  /// The whole file, as it is now.
  std::string read(const std::string& path) const {
    const StoredEntry entry = existing(path);
    return entry.length == 0U ? "" : read({path, entry.version, 0, entry.length});
  }

  /// Dropping it aborts it.
  std::unique_ptr<Upload> create(const std::string& path) const { return calls_.create(path); }

  /// Creates, writes, finishes and commits.
  void write(const std::string& path, std::string_view bytes) const {
    const auto upload = create(path);
    upload->write(bytes);
    upload->finish();
    upload->commit();
  }

  void remove(const std::string& path) const { calls_.remove(path); }
  void move(const std::string& from, const std::string& to) const {
    calls_.move(from, existing(from).version, to);
  }

 private:
  StoredEntry existing(const std::string& path) const {
    const auto entry = stat(path);
    if (!entry) throw failure("there is no such file").in_file(path);
    return *entry;
  }

  Step step_;
  detail::Instance instance_;
  weir::detail::FileSystemCalls calls_;
};

}  // namespace weir::test
