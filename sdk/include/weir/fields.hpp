// Typed handles to columns, and the values of one row. These are what row-at-a-time components work with.
#pragma once

#include <weir/builder.hpp>

namespace weir {

/// In place of a scalar type: a column of whatever type, read as a Cell and written through a Builder.
struct Any {};

namespace detail {

/// The index of a handle that was never assigned.
inline constexpr std::size_t no_column = SIZE_MAX;

template <class T>
constexpr bool is_column_type() {
  static_assert(
      std::is_same_v<T, Any> || requires { T::kind; },
      "a column's type is one of weir's, such as weir::Int, weir::Float or weir::Text");
  return true;
}

[[noreturn]] inline void refuse_old_row() {
  throw bug("a row was changed after the next was emitted").with_hint("set all its columns first");
}

}  // namespace detail

/// A column to read, found and checked once, before the first row.
template <class T = Any>
struct Input {
  static_assert(detail::is_column_type<T>());
  std::size_t index = detail::no_column;
  Type type;
};

/// A column to write.
template <class T = Any>
struct Output {
  static_assert(detail::is_column_type<T>());
  std::size_t index = detail::no_column;
  std::size_t outlet = 0;  // The transform's output that has the column.
};

/// One value of any type. Like a Row, it is valid during the call that brought it.
class Cell {
 public:
  Cell(const Column& column, std::size_t row) : column_(&column), row_(row) {}

  const Type& type() const { return column_->type(); }
  bool is_null() const { return column_->is_null(row_); }

  /// For a value that is not null.
  template <class T>
  typename T::Value get() const {
    if (is_null()) throw bug("a null was read as a value");
    if (column_->kind() != T::kind) detail::refuse_access(type(), "read", T::kind);
    return column_->get<T>(row_);
  }

  /// The count of a list's elements or of a struct's fields; 0 for a null.
  std::size_t size() const {
    if (is_null()) return 0;
    return column_->kind() == Kind::List ? column_->range(row_).size() : column_->children().size();
  }
  Cell operator[](std::size_t index) const {
    if (column_->kind() == Kind::List) return {column_->elements(), column_->range(row_).begin + index};
    return {column_->children()[index], row_};
  }

  const Column& column() const { return *column_; }
  std::size_t row() const { return row_; }

 private:
  const Column* column_;
  std::size_t row_;
};

class Row {
 public:
  Row(const Chunk& chunk, std::size_t index) : chunk_(&chunk), index_(index) {}

  template <class T>
  std::optional<typename T::Value> operator[](const Input<T>& input) const {
    const Column& column = column_at(input.index);
    if (column.is_null(index_)) return std::nullopt;
    return column.get<T>(index_);
  }
  Cell operator[](const Input<Any>& input) const { return {column_at(input.index), index_}; }

  const Chunk& chunk() const { return *chunk_; }
  std::size_t index() const { return index_; }

 private:
  const Column& column_at(std::size_t index) const {
    if (index == detail::no_column) refuse_input();
    return (*chunk_)[index];
  }
  [[noreturn]] static void refuse_input() {
    throw bug("an Input was read that was never assigned").with_hint("assign it what setup.input() gives");
  }

  const Chunk* chunk_;
  std::size_t index_;
};

/// A row being made. A column that isn't set is null. It is valid until the next row is emitted.
class NewRow {
 public:
  NewRow(std::span<Builder> builders, std::size_t index, std::size_t outlet)
      : builders_(builders), index_(index), outlet_(outlet) {}

  template <class T>
  NewRow& set(Output<T> output, typename T::Value value) {
    Builder& target = builder(output);
    if (!detail::holds<typename T::Value>(target.type().kind()))
      detail::refuse_access(target.type(), "set", T::kind);
    target.template append<T>(value);
    return *this;
  }
  template <class T, class V>
  NewRow& set(Output<T> output, const std::optional<V>& value) {
    return value ? set(output, *value) : *this;
  }

  // A value of another type must come through unchanged; see detail/narrowing.hpp.
  template <class T, detail::MayNotFit<T> V>
  NewRow& set(Output<T> output, V value) {
    return set(output, detail::unchanged<T>(value));
  }
  template <class T, detail::OfAnotherSort<T> V>
  WEIR_DETAIL_CHANGES_VALUE NewRow& set(Output<T> output, V value) {
    return set(output, detail::unchanged<T>(value));
  }
  template <class T, detail::OfAnotherSort<T> V>
  WEIR_DETAIL_CHANGES_VALUE NewRow& set(Output<T> output, const std::optional<V>& value) {
    return value ? set(output, detail::unchanged<T>(*value)) : *this;
  }

  /// Copies a value of the column's own type.
  NewRow& set(Output<Any> output, Cell value) {
    Builder& target = builder(output);
    if (value.is_null()) return *this;
    if (value.type() != target.type())
      throw bug("a " + value.type().to_string() + " was put in a column of " + target.type().to_string());
    target.append_from(value.column(), value.row());
    return *this;
  }

  /// The column's builder, ready for this row's value: append one. This is how to make a list or a struct.
  template <class T>
  Builder& builder(Output<T> output) {
    if (output.outlet != outlet_ || output.index >= builders_.size())
      refuse_column(output.index, output.outlet == outlet_);
    Builder& builder = builders_[output.index];
    if (builder.size() != index_) {
      if (builder.size() > index_ + 1) detail::refuse_old_row();
      builder.truncate(index_);
      builder.pad_to(index_);
    }
    return builder;
  }

 private:
  [[noreturn]] static void refuse_column(std::size_t index, bool is_own_output) {
    if (index == detail::no_column) {
      throw bug("an Output was set that was never assigned")
          .with_hint("assign it what setup.add_column() gives");
    }
    if (!is_own_output) throw bug("a column was set in a row of another output than its own");
    throw bug("an Output was set whose column is gone").with_hint("call set_schema() before add_column()");
  }

  std::span<Builder> builders_;
  std::size_t index_;
  std::size_t outlet_;
};

namespace detail {

WEIR_APART void check_input(std::string_view name, const Type& type, Kind kind) {
  if (type.kind() == kind || type.is_untyped()) return;
  const std::string wanted(name_of_kind(kind));
  throw mistake("the column " + quote(name) + " is " + type.to_string() + ", not " + wanted)
      .with_hint("a \"cast\" step above this one converts it");
}

template <class T>
Input<T> find_input(const Schema& schema, std::string_view name) {
  const std::size_t index = field_index(schema, name);
  if constexpr (!std::is_same_v<T, Any>) check_input(name, schema[index].type, T::kind);
  return {index, schema[index].type};
}

template <class T>
Type type_of() {
  static_assert(!std::is_same_v<T, Any> && !std::is_same_v<T, Decimal>, "pass this column's type as well");
  return T::kind;
}

template <class T>
void check_handle(const Type& type) {
  if constexpr (!std::is_same_v<T, Any>) {
    if (type.kind() != T::kind) throw bug("a column of " + type.to_string() + " was added as another type");
  }
}

/// The rows that a row-at-a-time component has made and not yet handed on.
struct PendingRows {
  /// About the most memory that they should take.
  static constexpr std::size_t max_bytes = std::size_t{1} << 20;

  NewRow add(std::size_t outlet = 0) { return {builders, rows++, outlet}; }

  std::size_t memory() const {
    std::size_t sum = 0;
    for (const auto& builder : builders) sum += builder.memory();
    return sum;
  }

  WEIR_APART void truncate(std::size_t count) {
    rows = count;
    for (auto& builder : builders) builder.truncate(count);
  }

  WEIR_APART Chunk finish() {
    Chunk chunk{std::exchange(rows, 0), {}};
    chunk.columns.reserve(builders.size());
    for (auto& builder : builders) {
      if (builder.size() > chunk.rows) refuse_old_row();
      builder.pad_to(chunk.rows);
      chunk.columns.push_back(builder.finish());
    }
    return chunk;
  }

  std::vector<Builder> builders;
  std::size_t rows = 0;
};

}  // namespace detail
}  // namespace weir
