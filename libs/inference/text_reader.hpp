// Text read as values of one type, by the spelling that was found or declared.
#pragma once

#include <weir/builder.hpp>

#include "inference/number_marks.hpp"
#include "inference/spelling.hpp"

namespace weir {

class LateZeros;

/// How a column's values are spelt.
struct Form {
  /// What the options say, where no value has a say.
  static Form given_by(const Spelling& spelling);

  NumberMarks marks;
  std::optional<DateFormat> date_format;  // ISO's is read besides.
  bool guards_zeros = false;  // A sample had nothing like 2.10, which would lose its zero and so doesn't fit.
  std::shared_ptr<LateZeros> late_zeros;  // After a sample, it sees the numbers that do fit.
};

/// A cell that the column's type can't hold.
struct BadCell {
  std::size_t row;
  Error why;
};

class TextReader {
 public:
  /// A type that is not `declared` was inferred, and takes no value that would have ruled it out, such as
  /// 007.
  TextReader(std::string column, Type type, Form form = {}, bool declared = true);

  const Type& type() const { return type_; }
  const Form& form() const { return form_; }
  bool is_declared() const { return declared_; }

  /// Appends a value or a null; or appends nothing, and gives the reason as a bad row. Needs no padding.
  std::optional<Error> append(Builder& builder, TextCell cell) const;
  /// A shortcut for a cell that is padded. Gives false, and appends nothing, where append() must decide.
  bool append_if_plain(Builder& builder, TextCell cell) const;

  /// A cell that doesn't fit becomes null, and is added to `bad`.
  Column read(Cells cells, std::vector<BadCell>& bad) const;

 private:
  template <class T>
  std::optional<typename T::Value> parse(std::string_view text) const;
  template <class T>
  std::optional<typename T::Value> parse_number(std::string_view plain) const;
  bool loses_guarded_zero(std::string_view plain) const;
  std::optional<Moment> parse_moment(std::string_view text) const;
  template <class T>
  bool append_quickly(Builder& builder, TextCell cell) const;
  template <class T>
  Column read_fixed(Cells cells, std::vector<BadCell>& bad) const;
  Column read_slowly(Cells cells, std::vector<BadCell>& bad) const;
  Error misfit(std::string_view text) const;

  std::string column_;
  Type type_;
  Form form_;
  bool declared_;
};

}  // namespace weir
