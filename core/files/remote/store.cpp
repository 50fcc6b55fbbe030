#include "files/remote/store.hpp"

#include <algorithm>
#include <unordered_map>

#include "files/name_pattern.hpp"
#include "files/remote/remote_file.hpp"
#include "files/remote/uploads.hpp"
#include "hashing/hasher.hpp"

namespace weir::core {
namespace {

/// Of the files that a source will open next.
constexpr std::size_t most_files_ahead = 64;
constexpr std::uint64_t most_bytes_ahead = std::uint64_t{32} << 20;

std::string key_of(const fs::path& path) {
  std::string key = path.string();
  std::ranges::replace(key, static_cast<char>(fs::path::preferred_separator), '/');
  while (key.ends_with('/') && !key.ends_with("://")) key.pop_back();
  return key;
}

class StoreFileSystem final : public FileSystem {
 public:
  explicit StoreFileSystem(const Store& store)
      : store_(store), uploads_{store, [this](const std::string& path) { forget(path); }} {}

  std::optional<FileFacts> facts(const fs::path& path) override {
    const auto entry = known(key_of(path)).entry;
    return entry ? std::optional(facts_of(*entry)) : std::nullopt;
  }

  std::vector<std::string> list(const fs::path& path) override {
    const std::string folder = key_of(path);
    std::vector<StoredEntry> entries =
        Store::about(folder, [&] { return store_.calls.list(store_.address(folder)); });
    // A name may be both a file's and a folder's. Some writers mark a folder with a file of no bytes.
    std::ranges::stable_partition(entries, [](const StoredEntry& entry) { return entry.length > 0U; });
    std::map<std::string, Known> by_name;
    for (StoredEntry& entry : entries) {
      Known& listed = by_name[entry.name];
      if (entry.is_folder) listed.holds_files = true;
      if (!listed.entry || listed.entry->length == 0U) listed.entry = std::move(entry);
    }
    std::vector<std::string> names;
    const std::string start = folder.ends_with('/') ? folder : folder + "/";
    const std::scoped_lock lock(mutex_);
    for (auto& [name, listed] : by_name) {
      names.push_back(name);
      const auto old = known_.find(start + name);
      const bool is_in_use = old != known_.end() && old->second.copy;
      const bool is_complete = listed.entry->is_folder || listed.entry->length;
      if (is_complete && !is_in_use) known_[start + name] = std::move(listed);
    }
    return names;
  }

  bool is_true_folder(const fs::path& path) override {
    const Known found = known(key_of(path));
    return found.holds_files || (found.entry && found.entry->is_folder);
  }
  bool is_dangling_link(const fs::path& /*path*/) override { return false; }

  bool name_matches(const std::string& pattern, const std::string& name) override {
    return fits_pattern(pattern, name);
  }
  std::optional<std::string> identity(const std::string& path) override { return key_of(path); }

  void look_again(const std::vector<std::string>& paths) override {
    std::vector<std::future<void>> looks;
    for (const std::string& path : paths) {
      looks.push_back(store_.errands.send([this, key = key_of(path)] { remember(key, look_at(key)); }));
    }
    for (auto& look : looks) look.get();
  }

  void expect(const std::string& path, Reading reading) override {
    const std::scoped_lock lock(mutex_);
    const bool is_new = turns_.try_emplace(key_of(path), expected_.size()).second;
    if (is_new) expected_.push_back({key_of(path), reading});
  }

  std::unique_ptr<ReadableFile> open(const std::string& path) override {
    const std::string key = key_of(path);
    const auto entry = known(key).entry;
    if (!entry) throw failure("there is no such file").in_file(path);
    if (entry->is_folder) throw failure("it is a folder").in_file(path);
    const std::scoped_lock lock(mutex_);
    const auto turn = turns_.find(key);
    const Reading reading = turn == turns_.end() ? Reading::Parts : expected_[turn->second].reading;
    Known& file = known_.try_emplace(key, Known{entry}).first->second;
    auto opened = open_copy(copy_of(key, file), facts_of(file.entry.value()), reading);
    if (turn != turns_.end()) fetch_from(turn->second + 1);
    return opened;
  }

  std::unique_ptr<ScratchFile> scratch() override { return store_.depot.scratch(); }

  bool move(const fs::path& from, const fs::path& to) override {
    const std::string source = key_of(from);
    const std::string target = key_of(to);
    if (look_at(target).entry) return false;
    const std::string version = known(source).entry.value_or(StoredEntry()).version;
    forget(source);
    forget(target);
    Store::about(source, [&] { store_.calls.move(store_.address(source), version, store_.address(target)); });
    return true;
  }
  void settle(const fs::path& /*folder*/) override {}

  bool can_move(const fs::path& /*from*/, const fs::path& /*to*/) override { return store_.calls.can_move(); }
  bool is_local(const fs::path& /*path*/) override { return false; }
  bool is_stream(const std::string& /*path*/) override { return false; }
  std::unique_ptr<WritableFile> open_stream(const std::string& /*path*/,
                                            const OutputSettings& /*settings*/) override {
    throw bug("a store has no streams");
  }

  void check_may_stage(const std::string& first, const OutputSettings& settings) override {
    if (first.ends_with('/')) throw failure("it is a folder").in_file(first);
    uploads_.check(first, settings);
  }

  bool can_hand_over(const std::string& /*path*/) override { return uploads_.store.calls.can_hand_over(); }
  void discard(const Parcel& parcel) override { uploads_.discard(parcel); }

  std::unique_ptr<Stage> stage(const std::string& first, const fs::path& /*folder*/,
                               const OutputSettings& settings) override {
    check_may_stage(first, settings);
    return uploads_.stage(settings);
  }

 private:
  struct Known {
    std::optional<StoredEntry> entry;  // None if there is no such file.
    bool holds_files = false;
    std::shared_ptr<LocalCopy> copy;
  };

  struct Expected {
    std::string key;
    Reading reading;
  };

  FileFacts facts_of(const StoredEntry& entry) const {
    if (entry.is_folder) return {.is_folder = true};
    const std::uint64_t version =
        entry.version.empty() ? store_.version_of_all : digest_of(entry.version).low;
    // Stores keep whole seconds, and a shard plan keeps only the time. So its nanoseconds come from the
    // version.
    const std::int64_t modified = entry.modified * 1000 + static_cast<std::int64_t>(version % 1000);
    return {.is_regular = true,
            .size = entry.length.value_or(0),
            .modified = modified,
            .identity = version,
            .touched = static_cast<std::int64_t>(version >> 1U)};
  }

  Known look_at(const std::string& key) const {
    Known found{Store::about(key, [&] { return store_.calls.stat(store_.address(key)); })};
    if (found.entry && !found.entry->is_folder && !found.entry->length) {
      found.copy = std::make_shared<LocalCopy>(store_, key, *found.entry);
      found.entry = found.copy->fetch_whole();
    }
    return found;
  }

  Known known(const std::string& key) {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = known_.find(key); found != known_.end()) return found->second;
    }
    return remember(key, look_at(key));
  }

  /// What has been fetched stays if the file is the same.
  Known remember(const std::string& key, Known now) {
    const std::scoped_lock lock(mutex_);
    Known& old = known_[key];
    const bool is_same = old.entry && now.entry && facts_of(*old.entry) == facts_of(*now.entry);
    if (!is_same) old = std::move(now);
    return old;
  }

  void forget(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    known_.erase(key_of(path));
  }

  // These two need the lock.

  const std::shared_ptr<LocalCopy>& copy_of(const std::string& key, Known& file) const {
    if (!file.copy) file.copy = std::make_shared<LocalCopy>(store_, key, file.entry.value());
    return file.copy;
  }

  void fetch_from(std::size_t first) {
    const std::size_t end = std::min(expected_.size(), first + most_files_ahead);
    std::uint64_t bytes = 0;
    for (std::size_t turn = first; turn < end && bytes < most_bytes_ahead; ++turn) {
      const auto& [key, reading] = expected_[turn];
      const auto found = known_.find(key);
      if (found == known_.end() || !found->second.entry) continue;
      LocalCopy& copy = *copy_of(key, found->second);
      const std::uint64_t asked = ask_for_start(copy, reading);
      bytes += found->second.entry->has_ranges ? asked : copy.size();
    }
  }

  const Store& store_;
  Uploads uploads_;
  std::mutex mutex_;
  std::unordered_map<std::string, Known> known_;
  std::vector<Expected> expected_;
  std::unordered_map<std::string, std::size_t> turns_;  // Places in `expected_`.
};

}  // namespace

std::unique_ptr<FileSystem> file_system_of(const Store& store) {
  return std::make_unique<StoreFileSystem>(store);
}

}  // namespace weir::core
