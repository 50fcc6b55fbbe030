// Inference for a plugin's text format; see abi/values.h.
#pragma once

#include <weir/abi/values.h>

#include <deque>
#include <weir/destination.hpp>

#include "inference/spellings.hpp"
#include "inference/type_options.hpp"
#include "inference/typing.hpp"

struct weir_typing {  // NOLINT(readability-identifier-naming): the ABI names it.
 public:
  weir_typing(const weir::Options& options, weir::SourceSetup setup);

  /// How many records are to be seen, or nothing for all.
  std::optional<std::uint64_t> sample() const { return types_.sample(setup_.files()); }

  void see(const std::string& column, const weir_cells& cells);
  weir::Schema decide(bool is_whole);
  weir::Column read(std::size_t column, const weir_cells& cells, weir::BadRows& misfits) const;

 private:
  weir::TextProfile& profile_of(const std::string& column);

  weir::SourceSetup setup_;  // Its request lasts only until the source's `open` returns.
  weir::TypeOptions types_;
  weir::Spellings spellings_;
  weir::Notes notes_;
  std::size_t input_count_;
  weir::Schema columns_;
  std::map<std::string, std::size_t> by_name_;
  std::deque<weir::TextProfile> profiles_;
  std::vector<weir::TypedColumn> typed_;
};
