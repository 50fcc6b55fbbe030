// A file survives a power cut whole because of this order: write, close, sync, rename, and sync its folder.
#include <fmt/core.h>

#include <set>
#include <thread>
#include <weir/buffer.hpp>
#include <weir/error.hpp>

#include "files/local/parcels.hpp"
#include "files/local/staged_file.hpp"
#include "files/local/turn.hpp"
#include "messages/crash_notes.hpp"
#include "native/at_scope_end.hpp"

namespace weir::core {
namespace {

using namespace std::chrono_literals;

class DiskStage final : public Stage {
 public:
  DiskStage(Disk& disk, const fs::path& folder, const fs::path& first, const OutputSettings& settings)
      : disk_(disk),
        settings_(settings),
        first_(first),
        stem_(hidden_stem(folder, first.filename())),
        new_folders_(disk) {
    if (settings.shared) {
      share_hidden_folder(*settings.shared);
      return;
    }
    make_hidden_folder(stem_);
    if (appends()) await_other_founder();
  }

  std::unique_ptr<WritableFile> create(const std::string& name) override {
    staged_.push_back({name, hidden_->new_path(), resolved(name)});
    return std::make_unique<StagedFile>(disk_, [this, file = staged_.back()] { return create_now(file); });
  }

  std::unique_ptr<ReadableFile> withdraw() override {
    auto bytes = readable_on(disk_, disk_.open(staged_.back().path, staged_.back().name));
    discard(staged_.back());
    staged_.pop_back();
    return bytes;
  }

  void remove(const std::string& name) override { obsolete_.push_back(name); }

  void prepare() override {
    // Opened again, as there may be more files than descriptors.
    for (const Staged& file : staged_) disk_.sync(disk_.open(file.path, file.name));
  }

  void commit() override {
    const std::vector<Staged> files = std::exchange(staged_, {});
    const std::vector<std::string> obsolete = std::exchange(obsolete_, {});
    changed_folders_.clear();

    std::set<fs::path> targets;
    for (const Staged& file : files) {
      publish(file);
      targets.insert(file.target);
    }
    for (const std::string& name : obsolete) {
      if (!targets.contains(resolved(name))) remove_now(name);
    }
    for (const fs::path& folder : changed_folders_) sync_folder(disk_, folder);
    founder_.reset();
  }

  void hand_over(const Take& take) override {
    for (const Staged& file : std::exchange(staged_, {}))
      take(make_parcel(disk_, file.path, file.name, settings_.plan));
  }

  void adopt(const Parcel& parcel) override {
    if (const auto path = find_parcel(parcel)) staged_.push_back({parcel.name, *path, resolved(parcel.name)});
  }

  void in_turn(const WhileWaiting& waiting, const Step& look, const Step& act) override {
    const Turn::Target target{beside_stage("turn"), appends() ? std::optional(first_) : std::nullopt};
    const AtScopeEnd end_turn([this] { turn_.reset(); });
    bool is_current = false;
    while (!is_current) {
      turn_.emplace(disk_, target, waiting);
      try {
        look();
      } catch (const Error&) {
        if (turn_->is_current()) throw;
        continue;
      }
      is_current = turn_->is_current();
    }
    act();
  }

 private:
  struct Staged {
    std::string name;  // As the user wrote it.
    fs::path path;
    fs::path target;
  };

  bool appends() const { return settings_.mode == OutputSettings::Mode::Append; }
  fs::path beside_stage(const char* ending) const { return fs::path(stem_) += ending; }

  /// It lies in the deepest folder that all the template's files are in.
  void share_hidden_folder(SharedStaging& shared) {
    const fs::path above = fs::path(shared.path.substr(0, shared.path.find('{'))).parent_path();
    const fs::path folder = resolved(above.empty() ? "." : above);
    new_folders_.make(folder);
    hidden_ = std::static_pointer_cast<HiddenFolder>(shared.held.lock());
    make_hidden_folder(hidden_stem(folder, fs::path(shared.path).filename()));
    shared.held = hidden_;
    if (settings_.plan.empty()) new_folders_.make(stem_.parent_path());  // A turn is taken there.
  }

  void make_hidden_folder(const fs::path& stem) {
    const fs::path folder = stem.parent_path();
    while (!hidden_) {
      new_folders_.make(folder);
      try {
        hidden_ = std::make_shared<HiddenFolder>(disk_, stem);
      } catch (const Error&) {
        // Another run that made the folder, and failed, has removed it while it was empty.
        if (file_facts(folder)) throw;
      }
    }
  }

  /// Of runs that start together to add to a file that isn't there, one founds it, and the others can then
  /// lay their rows out by its header. They don't wait for a founder that takes long.
  void await_other_founder() {
    constexpr auto patience = 2s;
    const fs::path path = beside_stage("first");
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!file_facts(first_) && std::chrono::steady_clock::now() < deadline) {
      founder_.emplace(disk_, path);
      if (founder_->is_held()) {
        leave_crash_note(CrashNote::Stage, path.string());
        return;
      }
      std::error_code is_gone;
      const auto began = fs::last_write_time(path, is_gone);
      if (!is_gone && began + patience < fs::file_time_type::clock::now()) return;
      settings_.waiting();
      std::this_thread::sleep_for(LockFolder::pause);
    }
  }

  Descriptor create_now(const Staged& file) {
    Descriptor made = disk_.create(file.path, file.name);
    const std::vector<std::string> lost = made.copy_permissions(file.target);
    if (lost.empty() || appends() || has_warned_) return made;
    std::string list;
    for (const std::string& part : lost) list += (list.empty() ? "" : ", ") + part;
    settings_.warn(fmt::format("{}: the new file can't be given the old one's {}", file.name, list));
    has_warned_ = true;
    return made;
  }

  void discard(const Staged& file) {
    std::error_code ignored;  // It would go with the hidden folder.
    disk_.remove(file.path, ignored);
  }

  void publish(const Staged& file) {
    if (appends() && turn_.value().file()) {
      append(file, *turn_->file());
      return;
    }
    if (appends()) settings_.appending(file.path, file.target, 0);
    new_folders_.make(file.target.parent_path());
    disk_.rename(file.path, file.target);
    settings_.published();
    changed_folders_.insert(file.target.parent_path());
  }

  void append(const Staged& file, const Descriptor& to) {
    const Descriptor from = disk_.open(file.path, file.name);
    const std::uint64_t old_size = to.facts().size;
    settings_.appending(file.path, file.target, old_size);
    try {
      copy(from, to);
      disk_.sync(to);
    } catch (Error& cause) {
      cut_back(to, old_size, cause);
      throw;
    }
    settings_.published();
    discard(file);
  }

  void copy(const Descriptor& from, const Descriptor& to) {
    constexpr std::uint64_t block_size = std::uint64_t{1} << 20;
    const std::uint64_t size = from.facts().size;
    Buffer block;
    for (std::uint64_t at = 0; at < size; at += block_size) {
      block.resize(static_cast<std::size_t>(std::min(block_size, size - at)));
      disk_.read_at(from, at, {block.data(), block.size()});
      disk_.write(to, block.view());
    }
  }

  /// Takes back an append that failed with `cause`. If it can't, `cause` says that the file has changed.
  void cut_back(const Descriptor& file, std::uint64_t size, Error& cause) {
    try {
      disk_.truncate(file, size);
    } catch (const Error& error) {
      settings_.published();
      cause.message += "; and it " + error.message;
      cause.hint = "its first " + std::to_string(size) + " bytes are what it held before: make it that long";
    }
  }

  void remove_now(const fs::path& path) {
    std::error_code error;
    const bool was_there = disk_.remove(path, error);
    if (error) throw failure("can't be removed: " + error.message()).in_file(path.string());
    if (!was_there) return;
    settings_.published();
    changed_folders_.insert(resolved(fs::absolute(path).parent_path()));
  }

  Disk& disk_;
  const OutputSettings& settings_;
  fs::path first_;
  fs::path stem_;
  NewFolders new_folders_;
  // These three are in `new_folders_`, so they are destroyed first.
  std::shared_ptr<HiddenFolder> hidden_;
  std::optional<LockFolder> founder_;
  std::optional<Turn> turn_;
  bool has_warned_ = false;
  std::vector<Staged> staged_;
  std::vector<std::string> obsolete_;
  std::set<fs::path> changed_folders_;  // By the commit under way.
};

}  // namespace

std::unique_ptr<Stage> stage_on_disk(Disk& disk, const fs::path& folder, const fs::path& first,
                                     const OutputSettings& settings) {
  return std::make_unique<DiskStage>(disk, folder, first, settings);
}

}  // namespace weir::core
