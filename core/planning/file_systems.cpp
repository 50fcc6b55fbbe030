#include "planning/file_systems.hpp"

#include "files/router.hpp"
#include "files/url.hpp"
#include "job/options.hpp"
#include "loading/catalog.hpp"
#include "messages/problem.hpp"
#include "planning/mount.hpp"

namespace weir::core {
namespace {

/// A network's delay is hidden by asking for much at once. An archive's work is the processor's.
constexpr std::size_t most_requests_to_store = 64;
constexpr std::size_t most_requests_to_archive = 1;

std::string key_of(const Storage& storage) {
  std::string key;
  for (const auto& [scheme, options] : storage.options) key += scheme + options.to_json();
  for (const auto& [name, url] : storage.urls) key += Setting::list({name, url}).to_json();
  return key;
}

/// `path` is a plain name from Storage::urls, or an archive on the way to one, or any other URL.
std::string written_url(const Storage& storage, const std::string& path) {
  const auto found = storage.urls.lower_bound(path);
  if (found == storage.urls.end()) return path;
  const auto& [name, url] = *found;
  if (name == path) return url;
  if (!name.starts_with(path + "/")) return path;
  const std::size_t inside = name.size() - path.size();
  const std::size_t query = std::min(url.find_first_of("?#"), url.size());
  return url.substr(0, query - inside) + url.substr(query);
}

Setting default_options(const ComponentInfo& file_system) {
  try {
    return read_options(Setting::map(), file_system.options);
  } catch (const Problems& problems) {
    throw mistake(file_system.name + R"( needs a step's "storage": )" + problems.what());
  }
}

}  // namespace

struct FileSystems::Shared {
  Session& session;
  FileSystem& local;
  const Catalog* catalog;
  Depot depot{local};
  std::recursive_mutex mutex;
  std::map<std::string, std::unique_ptr<View>> views;
  std::vector<std::unique_ptr<Mount>> mounts;  // Each after the one that holds it.
};

class FileSystems::View final : public Mounts {
 public:
  View(Shared& shared, Storage storage)
      : shared_(shared), storage_(std::move(storage)), router_(router_over(shared.local, *this)) {}

  FileSystem& router() { return *router_; }

  FileSystem& for_url(const std::string& url) override {
    const std::string scheme = scheme_of(url);
    const std::scoped_lock lock(shared_.mutex);
    if (const auto found = mounted_.find(scheme + "://"); found != mounted_.end()) return *found->second;
    const FoundComponent& component = shared_.catalog->file_system_for(scheme);
    const auto given = storage_.options.find(scheme);
    return mount(scheme + "://", component,
                 {given == storage_.options.end() ? default_options(*component.info) : given->second,
                  [this](const std::string& path) { return written_url(storage_, path); },
                  most_requests_to_store, shared_.local});
  }

  bool is_archive_name(std::string_view name) override {
    return shared_.catalog->archive_for(name) != nullptr;
  }

  FileSystem& for_archive(const std::string& path, FileSystem& holder) override {
    const std::scoped_lock lock(shared_.mutex);
    if (const auto found = mounted_.find(path); found != mounted_.end()) return *found->second;
    const auto inside = [start = path.size() + 1](const std::string& member) {
      return member.substr(std::min(start, member.size()));
    };
    const FileFacts facts = holder.facts(path).value_or(FileFacts());
    return mount(path, *shared_.catalog->archive_for(path),
                 {Setting::map({{"path", path}, {"length", facts.size}}), inside, most_requests_to_archive,
                  holder, static_cast<std::uint64_t>(facts.touched)});
  }

 private:
  FileSystem& mount(const std::string& key, const FoundComponent& component, Mount::Terms terms) {
    shared_.mounts.push_back(
        std::make_unique<Mount>(shared_.session, shared_.depot, component, std::move(terms)));
    FileSystem& files = shared_.mounts.back()->files();
    mounted_[key] = &files;
    return files;
  }

  Shared& shared_;
  Storage storage_;
  std::map<std::string, FileSystem*> mounted_;  // By scheme, or by an archive's path.
  std::unique_ptr<FileSystem> router_;
};

FileSystems::FileSystems(Session& session, FileSystem& local, const Catalog* catalog)
    : shared_(std::make_unique<Shared>(session, local, catalog)) {}

FileSystems::~FileSystems() {
  for (const auto& mount : shared_->mounts) mount->close();
  while (!shared_->mounts.empty()) shared_->mounts.pop_back();
}

FileSystem& FileSystems::with(const Storage& storage) {
  if (!shared_->catalog) return shared_->local;
  const std::scoped_lock lock(shared_->mutex);
  std::unique_ptr<View>& view = shared_->views[key_of(storage)];
  if (!view) view = std::make_unique<View>(*shared_, storage);
  return view->router();
}

}  // namespace weir::core
