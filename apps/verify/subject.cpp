#include "subject.hpp"

#include <fmt/core.h>

#include <weir/need.hpp>
#include "dying.hpp"

namespace weir::verifying {
namespace {

using Clock = std::chrono::steady_clock;

/// A component that has emitted this many may never end.
constexpr std::size_t max_rows = 100'000;

struct Reported : weir_error {
  Reported()
      : weir_error{[](weir_error* self, const weir_problem* problem) {
          static_cast<Reported*>(self)->error = valid_problem(problem);
        }} {}
  std::optional<Error> error;
};

}  // namespace

Error valid_problem(const weir_problem* problem) {
  if (!problem || problem->size < offsetof(weir_problem, column) + sizeof(weir_text) ||
      problem->size > sizeof *problem)
    breach("its weir_problem is missing, or its `size` is wrong");
  if (problem->kind > WEIR_PROBLEM_OUTAGE) breach("its weir_problem is of no known kind");
  if (problem->message.size == 0) breach("its weir_problem has no message");
  return detail::from_c(*problem);
}

void check_refusal(std::size_t row, std::size_t end, std::size_t& next, const weir_problem* problem) {
  valid_problem(problem);
  if (row >= end) breach("it rejected a row that it was not given");
  if (row < next) breach("it rejected a row twice, or out of order");
  next = row + 1;
}

std::vector<std::uint8_t> needs_array(const Schema& schema, const Conditions& conditions) {
  Needs needs = needs_of(schema, conditions.heeds_needs ? Use::None : Use::Used);
  if (conditions.only_column.value_or(SIZE_MAX) < needs.size())
    needs[*conditions.only_column].raise(Use::Used);
  std::vector<std::uint8_t> flat;
  detail::write_needs(needs, flat);
  return flat;
}

Subject::Subject(const Trial& trial_, const Conditions& conditions_)
    : trial(trial_),
      conditions(conditions_),
      receiver(conditions),
      files(trial, conditions),
      lender_(conditions.slices, conditions.audits),
      deadline_(Clock::now() + trial.patience),
      options_(trial.options) {
  host_settings().threads = 2;
  host_settings().chunk_rows = conditions.chunk_rows;
  if (conditions.is_newer) pose_as_newer();
  if (trial.info().role != Role::Source || !trial.info().is(WEIR_FILES)) return;
  const std::string& path = trial.options.find("path")->items.front().text;
  inputs.push_back({path.c_str(), conditions.pipes ? WEIR_UNKNOWN_SIZE : trial.files.at(path).size(), 0});
}

bool Subject::is_cancelled() noexcept {
  if (Clock::now() > deadline_) is_stopped_ = true;
  return is_stopped_;
}

void Subject::create() {
  const weir_component* raw = trial.component->raw;
  judge("create",
        [&](weir_error* error) { return raw->create(raw, c_host(), options_.get(), &self_, error); });
  is_created_ = true;
}

weir_status Subject::judge(std::string_view name, const std::function<weir_status(weir_error*)>& call) {
  const std::size_t earlier_calls = calls_.fetch_add(1);
  if (earlier_calls >= conditions.calls && conditions.dies) die();
  if (earlier_calls >= conditions.calls) throw Cut();
  const InCall in_call(name);
  Reported reported;
  const weir_status status = call(&reported);
  const bool may_emit = name == "read" || name == "process" || name == "side" || name == "finish" ||
                        name == "reduce" || name == "read_piece";
  const bool may_limit = trial.info().is(WEIR_LIMITS) && name == "process";
  if (status < WEIR_OK || status > WEIR_FAILED)
    breach(fmt::format("it returned {}, which is no status", status));
  if (status == WEIR_FAILED && !reported.error) breach("it returned WEIR_FAILED without reporting why");
  if (status == WEIR_FAILED && reported.error->fault == Fault::Bug)
    breach("it reported a bug: " + reported.error->message);
  if (status == WEIR_FAILED) throw std::move(*reported.error);
  if (status == WEIR_CANCELLED && !is_stopped_)
    breach("it returned WEIR_CANCELLED, but the run was not ending");
  if (status == WEIR_ENOUGH && !may_emit)
    breach("it returned WEIR_ENOUGH, as only a function that emits rows may");
  if (status == WEIR_ENOUGH && !is_stopped_ && !may_limit)
    breach("it returned WEIR_ENOUGH while its rows were still wanted, which would lose rows unseen");
  if (is_stopped_) throw Stopped{status};
  return status;
}

weir_status Subject::answer(bool& was_told, std::size_t rows) {
  if (was_told) breach("it went on after it was told to stop");
  rows_ += std::max<std::size_t>(rows, 1);
  const weir_status status = next_answer();
  if (status == WEIR_OK) return status;
  is_stopped_ = true;
  was_told = true;
  return status;
}

weir_status Subject::next_answer() const {
  if (conditions.first_answer != WEIR_OK) return conditions.first_answer;
  if (is_stopped_) return WEIR_CANCELLED;
  const bool seems_endless = rows_ > max_rows || Clock::now() > deadline_;
  return seems_endless ? WEIR_ENOUGH : WEIR_OK;
}

std::vector<Range> Subject::chunks(bool may_be_empty) const {
  std::vector<Range> ranges;
  if (may_be_empty && conditions.sends_empty) ranges.emplace_back();
  const std::size_t rows = trial.input.rows.rows;
  for (std::size_t begin = 0; begin < rows; begin += conditions.chunk_rows)
    ranges.push_back({begin, std::min(rows, begin + conditions.chunk_rows)});
  return ranges;
}

void Subject::close() {
  if (is_created_) tell("destroy", trial.component->raw->destroy);
  {
    const InCall in_call("a shared resource's destroy");
    session_.release_resources();
  }
  receiver.release_all();
  if (conditions.audits) {
    lender_.check_returned();
    receiver.check_left_chunks();
    files.check_closed();
  }
  outcome.was_stopped = is_stopped_;
  outcome.has_published = has_published_;
  outcome.met_broken_file = files.has_failed();
}

}  // namespace weir::verifying
