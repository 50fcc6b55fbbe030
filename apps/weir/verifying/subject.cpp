#include "verifying/subject.hpp"

#include <fmt/core.h>

#include <weir/need.hpp>

namespace weir::verifying {
namespace {

using detail::guard;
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
  if (problem->kind > WEIR_PROBLEM_BUG) breach("its weir_problem is of no known kind");
  if (problem->message.size == 0) breach("its weir_problem has no message");
  return detail::from_c(*problem);
}

void check_refusal(std::size_t row, std::size_t end, std::size_t& next, const weir_problem* problem) {
  valid_problem(problem);
  if (row >= end) breach("it rejected a row that it was not given");
  if (row < std::exchange(next, row + 1)) breach("it rejected a row twice, or out of order");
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
    : Growable(conditions_),
      trial(trial_),
      conditions(conditions_),
      receiver(conditions),
      files(trial, conditions),
      lender_(conditions.slices, conditions.audits),
      deadline_(Clock::now() + trial.patience),
      options_(trial.options),
      file_table_(conditions) {
  params = params_.get();
  threads = 2;
  chunk_rows = conditions.chunk_rows;
  log = [](const weir_host* /*self*/, std::uint32_t /*level*/, weir_text /*message*/) {};
  progress = [](const weir_host* /*self*/, std::uint64_t /*done*/, std::uint64_t /*total*/) {};
  poll = [](const weir_host* self) {
    if (Clock::now() > of(self).deadline_) of(self).is_stopped_ = true;
    return of(self).is_stopped_ ? WEIR_CANCELLED : WEIR_OK;
  };
  published = [](const weir_host* self) { of(self).has_published_ = true; };
  share = [](const weir_host* self, const char* type, const char* identity,
             weir_status (*make)(void*, weir_resource*, weir_error*), void* context, void** object,
             weir_error* error) {
    const auto make_one = [&] {
      weir_resource made{};
      return detail::call(make, context, &made), made;
    };
    return guard(error, [&] { *object = of(self).session_.share(type, identity, make_one); });
  };
  borrow = [](const weir_host* /*self*/, const char* /*type*/, const char* /*name*/) -> void* {
    return nullptr;
  };
  extension = [](const weir_host* /*self*/, const char* /*name*/) -> const void* { return nullptr; };
  lend_files();
  if (trial.info().role != core::Role::Source || !trial.info().is(WEIR_FILES)) return;
  const std::string& path = trial.options.find("path")->items.front().text;
  inputs.push_back({path.c_str(), conditions.pipes ? WEIR_UNKNOWN_SIZE : trial.files.at(path).size(), 0});
}

void Subject::lend_files() {
  file_table_.open = [](const weir_host* host, const char* path, weir_file** file, weir_error* error) {
    return guard(error, [&] { *file = of(host).files.open(path); });
  };
  file_table_.create = [](const weir_host* host, weir_file** file, weir_file** existing, weir_error* error) {
    return guard(error, [&] { *file = of(host).files.create(existing); });
  };
  file_table_.scratch = [](const weir_host* host, weir_file** file, weir_error* error) {
    return guard(error, [&] { *file = of(host).files.scratch(); });
  };
  weir_host::files = &file_table_;
}

void Subject::create() {
  const weir_component* raw = trial.component->raw;
  judge("create", [&](weir_error* error) { return raw->create(raw, this, options_.get(), &self_, error); });
  is_created_ = true;
}

weir_status Subject::judge(std::string_view name, const std::function<weir_status(weir_error*)>& call) {
  if (calls_++ >= conditions.calls) throw Cut();
  const InCall in_call(name);
  Reported reported;
  const weir_status status = call(&reported);
  const bool may_emit = name == "read" || name == "process" || name == "side" || name == "finish";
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
  const bool seems_endless = (rows_ += std::max<std::size_t>(rows, 1)) > max_rows || Clock::now() > deadline_;
  const weir_status status = conditions.first_answer != WEIR_OK ? conditions.first_answer
                             : is_stopped_                      ? WEIR_CANCELLED
                             : seems_endless                    ? WEIR_ENOUGH
                                                                : WEIR_OK;
  if (status != WEIR_OK) is_stopped_ = was_told = true;
  return status;
}

std::vector<Range> Subject::chunks(bool may_be_empty) const {
  std::vector<Range> ranges;
  if (may_be_empty && conditions.sends_empty) ranges.emplace_back();
  const std::size_t rows = trial.input.rows.rows;
  for (std::size_t begin = 0; begin < rows; begin += chunk_rows)
    ranges.push_back({begin, std::min(rows, begin + chunk_rows)});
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
