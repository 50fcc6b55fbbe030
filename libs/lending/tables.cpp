#include "lending/tables.hpp"

#include <weir/abi/values.h>

#include <weir/detail/boundary.hpp>

#include "lending/typing.hpp"
#include "text/value_text.hpp"

namespace weir {
namespace {

using detail::guard;

Type type_to_parse(const char* format) {
  ArrowSchema schema{};
  schema.format = format;
  Type type = detail::import_type(schema);
  if (type.has_bytes() || type.is_nested()) throw bug("a " + type.to_string() + " can't be parsed");
  return type;
}

void parse_into(const char* format, std::string_view text, void* value) {
  const Type type = type_to_parse(format);
  if (trimmed(text).empty()) throw failure("an empty text is no " + type.to_string());
  Builder builder(type);
  // Its hint would name options that the caller doesn't have.
  if (const auto misfit = TextReader("", type).append(builder, text)) throw failure(misfit->message);
  const Column column = builder.finish();
  if (type.kind() == Kind::Bool) {
    *static_cast<std::uint8_t*>(value) = column.get<Bool>(0) ? 1 : 0;
  } else {
    std::memcpy(value, column.layout().values, value_width(type.kind()));
  }
}

Column json_of(const Column& column) {
  Builder texts(Kind::Text);
  for (std::size_t row = 0; row < column.size(); ++row) {
    write_json(texts.bytes(), column, row);
    texts.end_bytes();
  }
  return texts.finish();
}

weir_status lent_parse(const char* format, weir_text text, void* value, weir_error* error) {
  return guard(error, [&] { parse_into(format, detail::from_c(text), value); });
}

weir_status lent_to_json(const ArrowSchema* schema, const ArrowArray* array, ArrowArray* texts,
                         weir_error* error) {
  return guard(error, [&] {
    const Column column = detail::import_array(*array, detail::import_type(*schema), nullptr);
    export_column(json_of(column)).move_to(*texts);
  });
}

weir_status lent_begin_typing(const weir_host* host, const weir_value* options,
                              const weir_source_request* request, weir_typing** typing, std::uint64_t* sample,
                              weir_error* error) {
  return guard(error, [&] {
    auto made = std::make_unique<weir_typing>(Options(*options), SourceSetup(Services(*host), *request));
    *sample = made->sample().value_or(UINT64_MAX);
    *typing = made.release();
  });
}

weir_status lent_see(weir_typing* typing, const char* column, const weir_cells* cells, weir_error* error) {
  return guard(error, [&] { typing->see(column, detail::sized_copy(*cells)); });
}

weir_status lent_decide(weir_typing* typing, std::uint32_t is_whole, ArrowSchema* schema, weir_error* error) {
  return guard(error, [&] { export_schema(typing->decide(is_whole != 0)).move_to(*schema); });
}

weir_status lent_read(const weir_typing* typing, std::size_t column, const weir_cells* cells,
                      ArrowArray* values, const weir_destination_output* misfits, weir_error* error) {
  return guard(error, [&] {
    BadRows bad(*misfits);
    export_column(typing->read(column, detail::sized_copy(*cells), bad)).move_to(*values);
  });
}

void lent_free_typing(weir_typing* typing) { std::default_delete<weir_typing>()(typing); }

}  // namespace

const void* lent_table(std::string_view name) noexcept {
  static constexpr weir_host_values values{sizeof values, lent_parse,  lent_to_json, lent_begin_typing,
                                           lent_see,      lent_decide, lent_read,    lent_free_typing};
  return name == WEIR_HOST_VALUES ? &values : nullptr;
}

}  // namespace weir
