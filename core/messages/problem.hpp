// An error as the host knows it: with its step and its place in the job file.
#pragma once

#include <span>
#include <weir/error.hpp>
#include <weir/setting.hpp>

namespace weir::core {

struct Problem {
  /// Neither the job nor the code is at fault.
  bool is_failure() const { return error.fault == Fault::Failure || error.fault == Fault::Outage; }

  Error error;
  Place place;
  std::string subject;          // Such as `step "orders"`.
  bool counts_records = false;  // `error.line` is a record's number.
  std::string step;             // The id of the subject, where that is a step.
};

/// What ends a run: one failure, or every mistake that was found.
struct Problems : std::exception {
  Problems() = default;
  explicit Problems(Problem problem) { all.push_back(std::move(problem)); }

  void add(Error error, Place place, std::string subject = {}) {
    all.push_back({std::move(error), place, std::move(subject)});
  }

  /// Runs `body`, and keeps what it throws. A bare Error is put at `place`. Gives whether nothing was thrown.
  template <class Body>
  bool attempt(Place place, const std::string& subject, const Body& body) {
    try {
      body();
      return true;
    } catch (Error& error) {
      add(std::move(error), place, subject);
    } catch (Problems& thrown) {
      for (auto& problem : thrown.all) {
        if (problem.subject.empty()) problem.subject = subject;
        all.push_back(std::move(problem));
      }
    }
    return false;
  }

  /// The same, in the name of a step or an action.
  template <class Usage, class Body>
  bool attempt_in(const Usage& usage, Place place, const Body& body) {
    // Copied, since `body` may destroy a template.
    const std::string subject = usage.subject;
    const std::string id = usage.id;
    const std::size_t earlier = all.size();
    const bool is_done = attempt(place, subject, body);
    for (Problem& problem : std::span(all).subspan(earlier)) {
      if (problem.subject == subject) problem.step = id;
    }
    return is_done;
  }

  void throw_if_any() {
    if (!all.empty()) throw std::move(*this);
  }

  const char* what() const noexcept override { return all.empty() ? "" : all.front().error.what(); }

  std::vector<Problem> all;
};

[[noreturn]] inline void refuse(Place place, Error error) { throw Problems({std::move(error), place}); }

}  // namespace weir::core
