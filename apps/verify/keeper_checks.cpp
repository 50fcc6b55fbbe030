// Whether a destination keeps states as abi/state.h says, and in one transaction with its rows.
#include <fmt/core.h>

#include <random>

#include "answer.hpp"
#include "checks.hpp"
#include "dying.hpp"
#include "fitting.hpp"
#include "folder.hpp"
#include "made_up_rows.hpp"
#include "subject.hpp"

namespace weir::verifying {
namespace {

using Entries = std::map<std::string, std::string>;

struct KeptState {
  std::uint64_t revision = 0;
  Entries entries = {};

  bool operator==(const KeptState&) const = default;
};

/// An instance that is never bound, in the folder as it is.
class KeeperUnderTest {
 public:
  explicit KeeperUnderTest(const Trial& trial)
      : subject_(trial, conditions_), table_(*subject_.extension<weir_destination_state>()) {
    subject_.create();
    subject_.call("describe", table_.describe, &target);
  }
  KeeperUnderTest(const KeeperUnderTest&) = delete;
  KeeperUnderTest& operator=(const KeeperUnderTest&) = delete;
  ~KeeperUnderTest() { subject_.close(); }

  KeptState load(const std::string& name) {
    KeptState state;
    const Adding output(state.entries);
    subject_.call("load", table_.load, name.c_str(), &output, &state.revision);
    return state;
  }

  /// True too where it can't list them.
  bool lists(const std::string& name) {
    Entries names;
    const Adding output(names);
    subject_.call("list", table_.list, &output);
    return !table_.list || names.contains(name);
  }

  bool store(const std::string& name, std::uint64_t from, std::uint64_t to, const Entries& entries,
             bool clears = false) {
    std::vector<weir_state_entry> raw;
    for (const auto& [key, value] : entries) raw.push_back({detail::to_c(key), detail::to_c(value)});
    const weir_state_change change{sizeof change,    name.c_str(), from,      to,
                                   clears ? 1U : 0U, raw.data(),   raw.size()};
    std::uint32_t is_stored = 0;
    subject_.call("store_alone", table_.store_alone, &change, &is_stored);
    return is_stored != 0;
  }

  weir_target target{.size = sizeof(weir_target)};

 private:
  struct Adding : weir_state_output {
    explicit Adding(Entries& entries_)
        : weir_state_output{sizeof(weir_state_output), keep}, entries(entries_) {}

    static weir_status keep(const weir_state_output* self, weir_text key, weir_text value,
                            weir_error* /*error*/) {
      if (!static_cast<const Adding*>(self)
               ->entries.emplace(detail::from_c(key), detail::from_c(value))
               .second)
        breach("it gave a key twice");
      return WEIR_OK;
    }

    Entries& entries;
  };

  const Conditions conditions_;
  Subject subject_;
  const weir_destination_state& table_;
};

/// A server keeps what earlier runs left.
std::string new_state_name() { return fmt::format("weir-verify é {}", std::random_device()()); }

Fit fit_keeper(const Case& subject) {
  const auto& table = require_table<weir_destination_state>(subject);
  if (!table.load && !table.store && !table.store_alone) conclude(Verdict::Irrelevant);
  if (!table.load || !table.store || !table.store_alone)
    breach("it has only some of `load`, `store` and `store_alone`");
  return fit(subject);
}

/// Loads of two commits, each of which stores a state, on rows that the destination has not had before.
class KilledLoads {
 public:
  struct Result {
    std::uint64_t revision;
    std::optional<std::size_t> new_rows;  // If they can be seen.
    std::vector<std::size_t> commits;     // As in Outcome, of a load that was not killed.
  };

  KilledLoads(const Case& subject, const Fit& found) : subject_(subject), trial_(found.trial) {
    trial_.files = found.outcome.files;
  }

  Result whole() { return load({}); }
  Result ended_after(std::size_t calls) { return load({.calls = calls}); }
  Result killed_after(std::size_t calls) { return load({.calls = calls, .dies = true}); }

 private:
  Result load(Conditions conditions) {
    const auto before = read_back(subject_, trial_, trial_.files);
    trial_.input.rows = with_shifted_ints(
        trial_.input.rows, 10'000 * static_cast<std::int64_t>(before ? before->size() + 1 : 1));
    conditions.chunk_rows = static_cast<std::uint32_t>((trial_.input.rows.rows + 1) / 2);
    conditions.state_name = new_state_name();
    reset_folder(trial_.files);
    Result result{};
    if (conditions.dies) {
      in_a_process_that_dies([&] { drive(trial_, conditions); });
    } else {
      const Outcome outcome = drive(trial_, conditions);
      if (outcome.failure) breach("it failed: " + outcome.failure->message);
      result.commits = outcome.commits;
    }
    result.revision = take_revision(conditions.state_name);
    const auto after = read_back(subject_, trial_, read_folder());
    if (before && after) result.new_rows = after->size() - before->size();
    return result;
  }

  std::uint64_t take_revision(const std::string& name) const {
    KeeperUnderTest keeper(trial_);
    const std::uint64_t revision = keeper.load(name).revision;
    if (revision > 0) keeper.store(name, revision, 0, {});
    return revision;
  }

  const Case& subject_;
  Trial trial_;
};

}  // namespace

void check_states(const Case& subject) {
  Trial trial = fit_keeper(subject).trial;
  const std::string name = new_state_name();
  reset_folder(trial.files);
  const auto require_state = [&](const KeptState& wanted, std::string_view otherwise) {
    if (KeeperUnderTest(trial).load(name) != wanted) breach(otherwise);
  };
  require_state({}, "it finds a state that was never stored");
  if (const auto change = change_between(trial.files, read_folder())) breach("`load` " + *change);

  Entries entries{{"key", "1"},
                  {"KEY", R"('"\)"},
                  {"key ", "日本 😀"},
                  {std::string(3000, 'k'), std::string(100'000, 'v')}};
  KeeperUnderTest(trial).store(name, 0, 1, entries);
  require_state({1, entries}, "a state doesn't come back as it was stored");
  if (!KeeperUnderTest(trial).lists(name)) breach("`list` lacks a state that was stored");

  for (const std::uint64_t stale : {0, 7}) {
    if (KeeperUnderTest(trial).store(name, stale, 8, {{"key", "2"}}))
      breach("it made a change from another revision");
  }
  require_state({1, entries}, "a change from another revision was refused, but left its mark");
  const Outcome racing = drive(trial, {.state_name = name});
  if (!racing.failure)
    breach("`store` made a change from another revision, so two runs would load the same rows");

  KeeperUnderTest(trial).store(name, 1, 2, {{"key", ""}, {"KEY", "3"}});
  entries.erase("key");
  entries["KEY"] = "3";
  require_state({2, entries},
                "a change must remove an entry with an empty value, and keep those it doesn't name");
  KeeperUnderTest(trial).store(name, 2, 3, {{"only", "4"}}, /*clears=*/true);
  require_state({3, {{"only", "4"}}}, "a change that clears has left other entries");
  KeeperUnderTest(trial).store(name, 3, 0, {});
  require_state({}, "a state that was removed is still there");
}

void check_kills(const Case& subject) {
  const Fit found = fit_keeper(subject);
  if ((KeeperUnderTest(found.trial).target.traits & (WEIR_DROPS_EARLIER | WEIR_NEEDS_ALL_ROWS)) != 0)
    skip("with these options a load can't be resumed; -o may give it others");
  KilledLoads loads(subject, found);
  const KilledLoads::Result whole = loads.whole();
  if (whole.revision != whole.commits.size()) breach("a commit did not store its state");
  // What each count of commits adds. That tells nothing where it depends on what was there before.
  const std::array rows_after{std::optional<std::size_t>(0),
                              loads.ended_after(whole.commits.front()).new_rows, whole.new_rows};
  const bool sees_rows = whole.new_rows.value_or(0) > 0 && loads.whole().new_rows == whole.new_rows;

  for (std::size_t calls = 1; calls <= whole.commits.back(); ++calls) {
    const auto commits = static_cast<std::size_t>(
        std::ranges::count_if(whole.commits, [&](std::size_t end) { return end <= calls; }));
    set_situation(
        fmt::format("its process was killed after {} calls, of which {} had committed", calls, commits));
    const KilledLoads::Result killed = loads.killed_after(calls);
    if (killed.revision != commits) breach(fmt::format("the state is that of commit {}", killed.revision));
    if (sees_rows && killed.new_rows != rows_after.at(commits)) {
      breach(fmt::format("it has {} new rows, where its state says {}", killed.new_rows.value_or(0),
                         rows_after.at(commits).value_or(0)));
    }
  }
  if (!sees_rows) skip("its states held, but its new rows can't be counted from here");
}

}  // namespace weir::verifying
