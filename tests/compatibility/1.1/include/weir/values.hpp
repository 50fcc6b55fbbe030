// Values read and written as weir's own components do it. The host does the work; see abi/values.h.
//
// plugin.hpp doesn't include this.
#pragma once

#include <weir/abi/values.h>

#include <weir/arrow.hpp>
#include <weir/fields.hpp>
#include <weir/services.hpp>

namespace weir {

namespace detail {

inline const weir_host_values& lent_values(Services services) {
  const weir_host& host = services.c_host();
  const auto* table = static_cast<const weir_host_values*>(host.extension(&host, WEIR_HOST_VALUES));
  if (table) return *table;
  throw failure("this host doesn't lend the reading and writing of values")
      .with_hint("a test needs an installed weir for that, and weir_add_plugin_test()");
}

/// Takes over an array that the host has made.
inline Column import_column(Owned<ArrowArray> array, const Type& type) {
  const auto owner = std::make_shared<Owned<ArrowArray>>(std::move(array));
  return import_array(**owner, type, owner);
}

}  // namespace detail

/// Cheap to copy, and safe on any thread.
class Values {
 public:
  explicit Values(Services services) : lent_(&detail::lent_values(services)) {}

  /// A bool, a number, a date or a time: `parse<Date>("2025-03-04")`, `parse<Decimal>("19.9", type)`. Throws
  /// bad_row() for text that is none, or that would not come through exactly.
  template <class T>
  typename T::Value parse(std::string_view text, const Type& type = detail::type_of<T>()) const {
    static_assert(!detail::holds<std::string_view>(T::kind), "text needs no parsing");
    detail::check_handle<T>(type);
    typename T::Value value{};
    try {
      detail::call(lent_->parse, export_field({"", type}).get()->format, detail::to_c(text), &value);
    } catch (Error& error) {
      if (error.fault == Fault::Failure) error.fault = Fault::BadRow;
      throw;
    }
    return value;
  }

  /// A text column with the JSON of each value, as the destination `jsonl` writes it.
  Column to_json(const Column& column) const {
    Owned<ArrowArray> texts;
    detail::call(lent_->to_json, export_field({"", column.type()}).get(), export_column(column).get(),
                 texts.get());
    return detail::import_column(std::move(texts), Kind::Text);
  }
  /// The same with an object for each row.
  Column to_json(const Chunk& chunk, const Schema& schema) const {
    return to_json(Column(Type::structure(schema), chunk.rows, {}, {}, {}, chunk.columns));
  }

  // These take a microsecond or so for each column. The two above are the way for many rows.
  std::string to_json(Cell value) const { return only(to_json(value.column().slice(value.row(), 1))); }
  /// A transform must have asked for each column with setup.input(), or it may be null.
  std::string to_json(Row row, const Schema& schema) const {
    return only(to_json(row.chunk().slice(row.index(), 1), schema));
  }

 private:
  static std::string only(const Column& texts) { return std::string(texts.get<Text>(0)); }

  const weir_host_values* lent_;
};

}  // namespace weir
