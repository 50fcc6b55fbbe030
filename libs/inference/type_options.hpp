// The options `types` and `infer`, which every source that infers its types has.
#pragma once

#include <weir/source.hpp>
#include <weir/typing_options.hpp>

namespace weir {

class TypeOptions {
 public:
  /// The rows of a pipe that are looked at, unless `infer` says otherwise.
  static constexpr std::uint64_t pipe_sample = 10'000;

  /// Throws a mistake, so it serves as a check too.
  explicit TypeOptions(const Options& options);

  /// False where `infer` is "none".
  bool infers() const { return infers_; }

  /// How many records to look at, or nothing for all. Where infers() is false, that is only to find columns.
  std::optional<std::uint64_t> sample(std::span<const InputFile> files) const;

  /// Whether the input would be read to its end only since `infer` is not given.
  bool is_whole_by_default() const { return infers_ && !all_ && !rows_; }
  /// From here on it is sampled as a pipe is.
  void take_sample() { rows_ = pipe_sample; }

  /// The entries of `types`, as written.
  const Schema& declared() const { return declared_; }

  /// The declared type of each of `columns`. Throws a mistake if `types` names another, or one twice.
  std::vector<std::optional<Type>> match(const std::vector<std::string>& columns) const;

 private:
  Schema declared_;
  std::optional<std::uint64_t> rows_;
  bool all_ = false;
  bool infers_ = true;
};

}  // namespace weir
