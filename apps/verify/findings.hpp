// The verifier's report, printed a component at a time:
//
//     transform words
//       passed   description, example, releases
//       failed   sliced: when its input's arrays have offsets, ...
#pragma once

#include <vector>

#include "answer.hpp"

namespace weir::verifying {

class Findings {
 public:
  explicit Findings(bool is_strict) : is_strict_(is_strict) {}

  /// The checks that follow are of this library or component.
  void begin(std::string title);
  void add(std::string_view check, const Answer& answer);

  /// Prints the totals, and names what failed on standard error. Gives the exit status.
  int end();

 private:
  /// The checks that had the same answer.
  struct Line {
    Answer answer;
    std::vector<std::string_view> checks;
  };

  void print_part();
  void add_strict_failure(Verdict verdict, const std::vector<std::string_view>& names);

  bool is_strict_;
  std::string title_;
  std::vector<Line> lines_;
  std::array<std::size_t, verdict_names.size()> counts_{};
  std::vector<std::string> failures_;
};

}  // namespace weir::verifying
