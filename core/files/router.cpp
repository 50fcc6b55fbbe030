#include "files/router.hpp"

#include <map>

#include "files/url.hpp"

namespace weir::core {
namespace {

class Router final : public FileSystem {
 public:
  Router(FileSystem& local, Mounts& mounts) : local_(local), mounts_(mounts) {}

  std::optional<FileFacts> facts(const fs::path& path) override { return holder_of(path).facts(path); }
  std::vector<std::string> list(const fs::path& folder) override {
    return holder_of(folder / "").list(folder);
  }
  bool is_true_folder(const fs::path& path) override { return holder_of(path).is_true_folder(path); }
  bool is_dangling_link(const fs::path& path) override { return holder_of(path).is_dangling_link(path); }
  bool is_archive_name(std::string_view name) override { return mounts_.is_archive_name(name); }

  bool name_matches(const std::string& pattern, const std::string& name) override {
    return local_.name_matches(pattern, name);
  }
  /// It must not wait for a store, so it looks into no archive.
  std::optional<std::string> identity(const std::string& path) override {
    return base_of(path).identity(path);
  }

  void look_again(const std::vector<std::string>& paths) override {
    std::map<FileSystem*, std::vector<std::string>> by_holder;
    for (const std::string& path : paths) by_holder[&holder_of(path)].push_back(path);
    for (const auto& [holder, own] : by_holder) holder->look_again(own);
  }
  void expect(const std::string& path, Reading reading) override { holder_of(path).expect(path, reading); }

  std::unique_ptr<ReadableFile> open(const std::string& path) override { return holder_of(path).open(path); }
  std::unique_ptr<ScratchFile> scratch() override { return local_.scratch(); }

  bool can_move(const fs::path& from, const fs::path& to) override {
    FileSystem& holder = holder_of(from);
    return &holder == &holder_of(to) && holder.can_move(from, to);
  }
  bool move(const fs::path& from, const fs::path& to) override { return holder_of(from).move(from, to); }
  void settle(const fs::path& folder) override { holder_of(folder).settle(folder); }

  bool is_local(const fs::path& path) override { return base_of(path.string()).is_local(path); }
  bool is_stream(const std::string& path) override { return base_of(path).is_stream(path); }
  std::unique_ptr<WritableFile> open_stream(const std::string& path,
                                            const OutputSettings& settings) override {
    return local_.open_stream(path, settings);
  }
  void check_may_stage(const std::string& first, const OutputSettings& settings) override {
    holder_of(first).check_may_stage(first, settings);
  }
  bool can_hand_over(const std::string& path) override { return holder_of(path).can_hand_over(path); }
  void check_parcel(const Parcel& parcel) override { holder_of(parcel.name).check_parcel(parcel); }
  void discard(const Parcel& parcel) override { holder_of(parcel.name).discard(parcel); }
  std::unique_ptr<Stage> stage(const std::string& first, const fs::path& folder,
                               const OutputSettings& settings) override {
    return holder_of(first).stage(first, folder, settings);
  }

 private:
  FileSystem& base_of(const std::string& path) {
    return scheme_of(path).empty() ? local_ : mounts_.for_url(path);
  }

  FileSystem& holder_of(const fs::path& place) {
    constexpr std::array<char, 3> separators{'/', static_cast<char>(fs::path::preferred_separator), '\0'};
    const std::string path = place.string();
    FileSystem* holder = &base_of(path);
    // A host's name may end as an archive's does.
    const std::size_t host = holder == &local_ ? 0 : path.find("://") + 3;
    const std::size_t start = holder == &local_ ? 0 : std::min(path.find('/', host), path.size()) + 1;
    for (auto end = path.find_first_of(separators.data(), start); end != std::string::npos;
         end = path.find_first_of(separators.data(), end + 1)) {
      if (!mounts_.is_archive_name(std::string_view(path).substr(0, end))) continue;
      const std::string archive = path.substr(0, end);
      const auto found = holder->facts(archive);
      if (found && found->is_regular) holder = &mounts_.for_archive(archive, *holder);
    }
    return *holder;
  }

  FileSystem& local_;
  Mounts& mounts_;
};

}  // namespace

std::unique_ptr<FileSystem> router_over(FileSystem& local, Mounts& mounts) {
  return std::make_unique<Router>(local, mounts);
}

}  // namespace weir::core
