// The transforms that send each row somewhere, or nowhere, by conditions.
#pragma once

#include "rows/expression_step.hpp"

namespace weir::rows {

class Filter : public ExpressionStep {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  Filter(const Options& options, Setup& setup);

  void needs(std::span<const Needs> outputs, Needs& input) override;
  std::optional<std::size_t> origin_of(Outlet /*outlet*/, std::size_t column) const override {
    return column;
  }

  std::optional<Chunk> input_bounds() const { return bounds_; }

 protected:
  Verdicts judge(const Chunk& chunk) override;

  Expression where_;
  std::optional<Chunk> bounds_;

 private:
  Needs wanted_;
};

class Validate : public Filter {
 public:
  static Description describe();
  Validate(const Options& options, Setup& setup);

 private:
  Verdicts judge(const Chunk& chunk) override;
  Error failure_of(const Chunk& chunk, std::size_t row) const;

  std::optional<std::string> message_;
  std::vector<std::pair<std::string, std::size_t>> shown_;  // The columns whose values a failure shows.
};

class Route : public ExpressionStep {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  Route(const Options& options, Setup& setup);

  void needs(std::span<const Needs> outputs, Needs& input) override;
  std::optional<std::size_t> origin_of(Outlet /*outlet*/, std::size_t column) const override {
    return column;
  }

 private:
  Verdicts judge(const Chunk& chunk) override;

  std::vector<Expression> conditions_;
  Needs wanted_;  // By any output.
};

}  // namespace weir::rows
