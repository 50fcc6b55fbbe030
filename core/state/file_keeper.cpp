// A keeper over a state file, which is read once, and replaced whole at each change.
#include <set>

#include "state/file_lock.hpp"
#include "state/keeper.hpp"
#include "state/state_file.hpp"

namespace weir::core {
namespace {

FiledState changed_state(const FiledState& old, const StateChange& change) {
  FiledState state{change.to};
  if (!change.clears) {
    std::set<std::string_view> changed;
    for (const auto& entry : change.entries) changed.insert(entry.key);
    old.visit([&](std::string_view key, std::string_view value) {
      if (!changed.contains(key)) state.add(key, value);
    });
  }
  for (const auto& [key, value] : change.entries) {
    if (!value.empty()) state.add(key, value);
  }
  return state;
}

class FileKeeper final : public Keeper {
 public:
  FileKeeper(Session& session, std::string path) : session_(session), path_(std::move(path)) {}

  std::string place() const override { return path_; }

  /// The whole file is locked, since jobs that share it each replace it.
  void lock(const std::string& /*name*/) override {
    if (lock_) return;
    lock_.emplace(session_, path_, "");
    states_.reset();
    // Better to fail now than once the rows are committed.
    FileWriter(OutputPath(session_.files(), path_), {}).open();
  }

  std::vector<std::string> names() override {
    std::vector<std::string> all;
    for (const auto& [name, state] : states()) all.push_back(name);
    return all;
  }

  std::uint64_t load(const std::string& name, const StateKeeper::Visit& visit) override {
    const auto found = states().find(name);
    if (found == states().end()) return 0;
    found->second.visit(visit);
    return found->second.revision;
  }

  bool has_table(const std::string& /*table*/) override { return true; }

  void store(std::span<const StateChange> changes) override {
    FiledStates& all = states_ ? *states_ : states_.emplace();
    for (const auto& change : changes) {
      FiledState& state = all[change.name];
      if (state.revision != change.from) throw overtaken(change.name);
      state = changed_state(state, change);
      if (change.to == 0) all.erase(change.name);
    }
    if (all.empty()) {
      remove_file();
      return;
    }
    FileWriter file(OutputPath(session_.files(), path_), {});
    file.start_file();
    write_state_file(all, file);
    file.prepare();
    file.commit();
  }

 private:
  FiledStates& states() {
    if (states_) return *states_;
    const auto facts = session_.files().facts(path_);
    if (!facts) return states_.emplace();
    if (!facts->is_regular) throw mistake("a state needs a regular file").in_file(path_);
    return states_.emplace(read_state_file(*session_.files().open(path_)));
  }

  void remove_file() {
    const OutputSettings settings;
    const auto stage = session_.files().stage(path_, {}, settings);
    stage->remove(path_);
    stage->commit();
  }

  Session& session_;
  std::string path_;
  std::optional<FileLock> lock_;
  std::optional<FiledStates> states_;  // Once they have been read.
};

}  // namespace

std::unique_ptr<Keeper> file_keeper(Session& session, std::string path) {
  return std::make_unique<FileKeeper>(session, std::move(path));
}

bool is_state_file(FileSystem& file_system, const std::string& path) {
  const auto facts = file_system.facts(path);
  if (!facts || !facts->is_regular || facts->size < state_file_start.size()) return false;
  std::string start(state_file_start.size(), '\0');
  file_system.open(path)->read_at(0, start);
  return start == state_file_start;
}

}  // namespace weir::core
