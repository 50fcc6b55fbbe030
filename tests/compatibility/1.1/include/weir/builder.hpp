// Making a column one value at a time.
#pragma once

#include <weir/column.hpp>
#include <weir/detail/narrowing.hpp>

namespace weir {

/// Builds a column of any type. For a list, append to elements() and then call end_list(); for a struct,
/// append once to each child() and then call end_struct().
class Builder {
 public:
  WEIR_APART explicit Builder(Type type) : type_(std::move(type)) {
    children_.reserve(type_.fields().size());
    for (const auto& field : type_.fields()) children_.emplace_back(field.type);
    start();
  }

  const Type& type() const { return type_; }
  std::size_t size() const { return size_; }

  /// `T` must be laid out as the builder's type is. Text must be UTF-8.
  template <class T>
  void append(typename T::Value value) {
    detail::check_access<T>(type_, "filled");
    if constexpr (T::kind == Kind::Decimal) detail::check_digits(type_, value);
    if constexpr (std::is_same_v<typename T::Value, std::string_view>) {
      bytes_.append(value);
      end_bytes();
    } else {
      values_.push(value);
      ++size_;
    }
  }

  // A value of another type must come through unchanged; see detail/narrowing.hpp.
  template <class T, detail::MayNotFit<T> V>
  void append(V value) {
    append<T>(detail::unchanged<T>(value));
  }
  template <class T, detail::OfAnotherSort<T> V>
  WEIR_DETAIL_CHANGES_VALUE void append(V value) {
    append<T>(detail::unchanged<T>(value));
  }

  void append_null() {
    if (validity_.size() <= size_ / 8) validity_.resize(size_ / 8 + 8, 0xFF);
    clear_bit(validity_.as<std::uint8_t>(), size_);
    switch (type_.kind()) {
      case Kind::Bool:
        append<Bool>(false);
        break;
      case Kind::Text:
      case Kind::Binary:
      case Kind::Json:
        end_bytes();
        break;
      case Kind::List:
        end_list();
        break;
      case Kind::Struct:
        for (auto& child : children_) child.append_null();
        end_struct();
        break;
      default:
        values_.resize(values_.size() + value_width(type_.kind()), 0);
        ++size_;
    }
  }

  /// Appends nulls until there are `size` rows.
  void pad_to(std::size_t size) {
    while (size_ < size) append_null();
  }

  /// Appends a row of a column of the same type.
  void append_from(const Column& column, std::size_t row) {
    if (column.is_null(row)) {
      append_null();
      return;
    }
    switch (type_.kind()) {
      case Kind::Bool:
        append<Bool>(column.get<Bool>(row));
        break;
      case Kind::Date:
        append<Date>(column.get<Date>(row));
        break;
      case Kind::Decimal:
        append<Decimal>(column.get<Decimal>(row));
        break;
      case Kind::Text:
      case Kind::Binary:
      case Kind::Json:
        append<Binary>(column.get<Binary>(row));
        break;
      case Kind::List:
        for (auto [i, end] = column.range(row); i < end; ++i) elements().append_from(column.elements(), i);
        end_list();
        break;
      case Kind::Struct:
        for (std::size_t i = 0; i < children_.size(); ++i)
          children_[i].append_from(column.children()[i], row);
        end_struct();
        break;
      default:
        append<Int>(column.get<Int>(row));
        break;
    }
  }

  /// To make a text, binary or json value in place, add to bytes() and then call end_bytes().
  Buffer& bytes() { return bytes_; }
  void end_bytes() { end_at(bytes_.size()); }

  Builder& elements() { return children_.front(); }
  void end_list() { end_at(elements().size()); }

  Builder& child(std::size_t index) { return children_[index]; }
  void end_struct() { ++size_; }

  /// Makes room, so that the builder needn't grow in steps.
  void reserve(std::size_t rows, std::size_t bytes = 0) {
    values_.room(rows * std::max<std::size_t>(1, value_width(type_.kind())));
    if (bytes > 0) bytes_.room(bytes);
  }

  /// The memory that the rows so far take.
  std::size_t memory() const {
    std::size_t sum = values_.size() + bytes_.size();
    for (const auto& child : children_) sum += child.memory();
    return sum;
  }

  /// Keeps at most the first `size` rows, and nothing of a row that was left half made.
  WEIR_APART void truncate(std::size_t size) {
    size_ = std::min(size, size_);
    if (validity_.size() > size_ / 8) {
      validity_.resize(size_ / 8 + 1);
      validity_.as<std::uint8_t>()[size_ / 8] |= static_cast<std::uint8_t>(0xFFU << (size_ % 8));
    }
    if (has_offsets()) {
      values_.resize((size_ + 1) * sizeof(std::int32_t));
      const auto end = static_cast<std::size_t>(values_.as<std::int32_t>()[size_]);
      if (type_.kind() == Kind::List) elements().truncate(end);
      if (type_.has_bytes()) bytes_.resize(end);
    } else if (type_.kind() == Kind::Struct) {
      for (auto& child : children_) child.truncate(size_);
    } else {
      values_.resize(size_ * std::max<std::size_t>(1, value_width(type_.kind())));
    }
  }

  /// Gives the column, and leaves the builder empty.
  WEIR_APART Column finish() {
    check_filled();
    std::vector<Column> children;
    children.reserve(children_.size());
    for (auto& child : children_) children.push_back(child.finish());
    if (!validity_.empty()) validity_.resize(bitmap_bytes(size_), 0xFF);
    if (type_.kind() == Kind::Bool) {
      values_ = make_bitmap(size_, [bools = values_.as<bool>()](std::size_t row) { return bools[row]; });
    }
    Column column(type_, std::exchange(size_, 0), std::move(validity_), std::move(values_), std::move(bytes_),
                  std::move(children));
    validity_ = {};
    values_ = {};
    bytes_ = {};
    start();
    return column;
  }

 private:
  bool has_offsets() const { return type_.has_bytes() || type_.kind() == Kind::List; }

  /// Where append() is unchecked, a value of another type still mostly leaves too few bytes.
  WEIR_APART void check_filled() const {
    const std::size_t entries = has_offsets() ? size_ + 1 : size_;
    const std::size_t width = type_.kind() == Kind::Bool ? 1 : value_width(type_.kind());
    if (values_.size() != entries * width)
      throw bug("a value of another type was appended to a column of " + type_.to_string());
  }

  void start() {
    if (has_offsets()) values_.push(std::int32_t{0});
  }

  void end_at(std::size_t position) {
    values_.push(to_offset(position));
    ++size_;
  }

  Type type_;
  std::size_t size_ = 0;
  Buffer validity_;  // Reaches only as far as the last null; every other bit is set.
  Buffer values_;    // A bool takes a byte until finish().
  Buffer bytes_;
  std::vector<Builder> children_;
};

}  // namespace weir
