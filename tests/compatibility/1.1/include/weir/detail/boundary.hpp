// Exceptions on one side of the C boundary, statuses on the other. Both the SDK and the host use these.
#pragma once

#include <cstring>
#include <optional>
#include <type_traits>
#include <weir/error.hpp>

namespace weir::detail {

/// A copy of a struct that the other side filled in, and that may be shorter or longer there.
template <class Struct>
Struct sized_copy(const Struct& theirs) {
  Struct copy{};
  std::memcpy(&copy, &theirs, std::min(theirs.size, sizeof copy));
  return copy;
}

inline weir_text to_c(std::string_view text) { return {text.data(), text.size()}; }
inline std::string_view from_c(weir_text text) { return {text.data, text.size}; }

/// The result borrows from `error`.
WEIR_APART weir_problem to_c(const Error& error) {
  std::uint32_t kind = WEIR_PROBLEM_FAILURE;
  if (error.fault == Fault::Mistake) kind = WEIR_PROBLEM_MISTAKE;
  if (error.fault == Fault::Bug) kind = WEIR_PROBLEM_BUG;
  if (error.fault == Fault::Outage) kind = WEIR_PROBLEM_OUTAGE;
  return {sizeof(weir_problem), kind,       to_c(error.message), to_c(error.hint), to_c(error.option),
          to_c(error.file),     error.line, to_c(error.column)};
}

WEIR_APART Error from_c(const weir_problem& theirs) {
  const weir_problem problem = sized_copy(theirs);
  if (problem.message.size == 0) return bug("a weir_problem has no size or no message");
  Fault fault = Fault::Failure;
  if (problem.kind == WEIR_PROBLEM_MISTAKE) fault = Fault::Mistake;
  if (problem.kind == WEIR_PROBLEM_BUG) fault = Fault::Bug;
  if (problem.kind == WEIR_PROBLEM_OUTAGE) fault = Fault::Outage;
  return Error(fault, std::string(from_c(problem.message)))
      .with_hint(from_c(problem.hint))
      .in_option(from_c(problem.option))
      .in_column(from_c(problem.column))
      .in_file(from_c(problem.file), problem.line);
}

/// Reports the exception being handled.
WEIR_APART weir_status report_exception(weir_error* error) noexcept {
  const auto report = [&](std::uint32_t kind, std::string_view message) {
    weir_problem problem{};
    problem.size = sizeof problem;
    problem.kind = kind;
    problem.message = to_c(message);
    error->report(error, &problem);
  };
  try {
    throw;
  } catch (const Stopped& stopped) {
    return stopped.status;
  } catch (const Error& thrown) {
    const weir_problem problem = to_c(thrown);
    error->report(error, &problem);
  } catch (const std::bad_alloc&) {
    report(WEIR_PROBLEM_FAILURE, "out of memory");
  } catch (const std::exception& thrown) {
    report(WEIR_PROBLEM_FAILURE, thrown.what());
  } catch (...) {
    report(WEIR_PROBLEM_BUG, "an exception of an unknown type was thrown");
  }
  return WEIR_FAILED;
}

/// Runs `body` on behalf of a C caller. It returns nothing, or a status.
template <class Body>
weir_status guard(weir_error* error, Body body) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return WEIR_OK;
    } else {
      return body();
    }
  } catch (...) {
    return report_exception(error);
  }
}

/// The weir_error of one call.
class Caught : public weir_error {
 public:
  Caught() : weir_error{&keep} {}

  /// Throws what a status stands for, or gives WEIR_OK or WEIR_ENOUGH.
  WEIR_APART weir_status check(weir_status status) {
    if (status == WEIR_OK || status == WEIR_ENOUGH) return status;
    if (status == WEIR_CANCELLED) throw Stopped{status};
    throw error_ ? std::move(*error_) : bug("a call failed without saying why");
  }

 private:
  WEIR_APART static void keep(weir_error* self, const weir_problem* problem) noexcept {
    auto& error = static_cast<Caught*>(self)->error_;
    try {
      error = from_c(*problem);
    } catch (const std::bad_alloc&) {
      error.reset();
    }
  }

  std::optional<Error> error_;
};

/// Calls a C function whose last parameter is a weir_error, and throws if it fails or is cancelled.
template <class Function, class... Arguments>
weir_status call(Function function, Arguments... arguments) {
  Caught caught;
  return caught.check(function(arguments..., &caught));
}

/// Unwinds unless the answer of an emit or a reject is to go on.
inline void go_on(weir_status status) {
  if (status != WEIR_OK) throw Stopped{status};
}

}  // namespace weir::detail
