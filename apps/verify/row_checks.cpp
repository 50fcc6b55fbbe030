// Checks of what a component makes of its input.
#include <fmt/core.h>
#include <weir/abi.h>

#include <future>

#include "answer.hpp"
#include "checks.hpp"
#include "comparing.hpp"
#include "made_up_rows.hpp"
#include "messages/wording.hpp"

namespace weir::verifying {
namespace {

constexpr std::uint32_t large_rows = 8192;
constexpr std::size_t max_needed_columns = 32;

Trial with_rows(Trial trial, Chunk rows) {
  trial.input.rows = std::move(rows);
  return trial;
}

Chunk all_null(Chunk rows) {
  for (auto& column : rows.columns) column = column.with_nulls([](std::size_t /*row*/) { return true; });
  return rows;
}

/// For after a comparison, which is empty where nothing of what a destination wrote was in it.
void require_visible(const Case& subject, const Trial& trial) {
  if (!subject.is(Role::Destination)) return;
  Results results = observe(subject, trial).results;
  results.erase("its bad rows");
  if (std::ranges::all_of(results, [](const auto& entry) { return entry.second.empty(); }))
    skip("it ran, but what it wrote can't be seen from here, so it can't be compared");
}

/// What a new instance makes of each of these rows, end to end.
Results one_at_a_time(const Trial& trial, const Chunk& rows) {
  Results all;
  for (std::size_t row = 0; row < rows.rows; ++row) {
    for (const auto& [heading, lines] : run(with_rows(trial, rows.slice(row, 1))).results)
      all[heading].insert(all[heading].end(), lines.begin(), lines.end());
  }
  return all;
}

void require_as_alone(const Results& alone, const Outcome& outcome, std::string_view when) {
  if (outcome.was_stopped) skip("it ran, but seems endless, so its results can't be compared");
  if (outcome.failure) breach(fmt::format("{}, it fails: {}", when, outcome.failure->message));
  if (const auto change = difference(alone, outcome.results))
    breach(
        fmt::format("it says that it is stateless, but {}, {} as when each row comes alone", when, *change));
}

}  // namespace

void check_output(const Case& subject) {
  const Fit found = fit(subject);
  if (subject.is(Role::Action)) return;
  const std::size_t bad = found.outcome.bad_rows.size();
  conclude(Verdict::Passed,
           fmt::format("{}{} from {}", core::count_of(found.outcome.rows, "row"),
                       bad > 0 ? " and " + core::count_of(bad, "bad row") : "", found.origin));
}

void check_sliced(const Case& subject) {
  const Trial trial = fit(subject).trial;
  require_same(subject, trial, {.slices = true}, "when its input's arrays have offsets");
  require_visible(subject, trial);
}

void check_empty(const Case& subject) {
  const Trial trial = fit(subject).trial;
  require_same(subject, trial, {.sends_empty = true}, "when a chunk of no rows comes first");
  set_situation("every text and list in its input was empty, and every number zero");
  run(with_rows(trial, blank_rows(trial.input.schema, 3)));
  set_situation("its input had no rows");
  run(with_rows(trial, trial.input.rows.slice(0, 0)), {.sends_empty = true});
}

void check_nulls(const Case& subject) {
  const Trial trial = fit(subject).trial;
  const Trial over_zeros = with_rows(trial, all_null(blank_rows(trial.input.schema, trial.input.rows.rows)));
  const Trial over_values = with_rows(trial, all_null(trial.input.rows));
  set_situation("every value in its input was null");
  require_same([&] { return observe(subject, over_zeros); }, [&] { return observe(subject, over_values); },
               "it reads what lies beneath a null: when that is not zero");
  require_visible(subject, trial);
}

void check_large(const Case& subject) {
  const Trial trial = fit(subject).trial;
  const Chunk& rows = trial.input.rows;
  set_situation(fmt::format("it was given {} rows in one chunk", large_rows));
  run(with_rows(trial, picked(rows, large_rows, [&](std::size_t i) { return i % rows.rows; })),
      {.chunk_rows = large_rows});
}

void check_needs(const Case& subject) {
  const bool is_source = subject.is(Role::Source);
  const bool hears_needs = is_source ? subject.component.table<weir_source>().start != nullptr
                                     : subject.component.table<weir_transform>().needs != nullptr;
  if (!hears_needs) conclude(Verdict::Irrelevant);
  const Fit found = fit(subject);
  // A value that nobody needs is not checked, so a bad row may rightly become a good one.
  if (is_source && !found.outcome.bad_rows.empty())
    skip("its input has bad records; give it a clean one with --sample");
  const Trial trial = is_source
                          ? found.trial
                          : with_rows(found.trial, without(found.trial.input.rows, found.outcome.bad_rows));
  for (std::size_t column = 0; column < std::min(found.outcome.widest_output, max_needed_columns); ++column) {
    require_same([&] { return run(trial, {.only_column = column}); },
                 [&] { return run(trial, {.only_column = column, .heeds_needs = true}); },
                 fmt::format("when only column {} is needed{}", column + 1,
                             is_source ? "" : ", and what it doesn't ask for is null"));
  }
}

void check_stateless(const Case& subject) {
  const Fit found = fit(subject);
  const Chunk& rows = found.trial.input.rows;
  require_as_alone(one_at_a_time(found.trial, rows), found.outcome, "when the rows come together");

  const Trial again = with_rows(
      found.trial, picked(rows, 2 * rows.rows, [&](std::size_t i) { return rows.rows - 1 - i % rows.rows; }));
  const Results alone = one_at_a_time(again, again.input.rows);
  require_as_alone(alone, run(again, {.chunk_rows = 1}), "when the rows come backwards and twice");

  const Conditions small{.chunk_rows = 3};
  auto other = std::async(std::launch::async, [&] { return drive(again, small); });
  for (const Outcome& outcome : {drive(again, small), other.get()})
    require_as_alone(alone, outcome, "when two instances work at once");
}

void check_threads(const Case& subject) {
  const Fit found = fit(subject);
  if (found.outcome.splits == 1 && subject.info().is(WEIR_FILES) && subject.request.sample.empty())
    skip("its input made one split; a large --sample may make more");
  if (found.outcome.splits < 2 && !found.outcome.encodes) conclude(Verdict::Irrelevant);
  require_same(subject, found.trial, {.is_parallel = true}, "when its calls overlap");
}

void check_pipe(const Case& subject) {
  const Fit found = fit(subject);
  set_situation("its file was a pipe, with no length and no `read_at`");
  const Outcome piped = run(found.trial, {.pipes = true});
  const auto records = [](const Outcome& outcome) { return outcome.rows + outcome.bad_rows.size(); };
  // It may refuse a pipe, and may infer other types from one.
  if (!piped.failure && !piped.was_stopped && !found.outcome.was_stopped &&
      records(piped) != records(found.outcome))
    breach(fmt::format("it read {} records from a pipe, and {} from a file", records(piped),
                       records(found.outcome)));
}

void check_damage(const Case& subject) {
  const Trial bare = trial_on(subject, "");
  set_situation("its file had no bytes");
  run(bare);
  Trial trial = fit(subject).trial;
  std::string& bytes = trial.files.at(trial.options.find("path")->items.front().text);
  const std::string whole = bytes;
  constexpr std::size_t places = 12;
  for (std::size_t place = 0; place < places && !whole.empty(); ++place) {
    const std::size_t at = (whole.size() - 1) * place / (places - 1);
    set_situation(fmt::format("its file was cut off after {} of {} bytes", at, whole.size()));
    bytes = whole.substr(0, at);
    run(trial);
    set_situation(fmt::format("byte {} of its file was changed to 0xFF", at + 1));
    bytes = whole;
    bytes[at] = '\xFF';
    run(trial);
  }
}

}  // namespace weir::verifying
