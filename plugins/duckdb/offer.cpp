#include "duckdb/offer.hpp"

#include <map>
#include <mutex>
#include <weir/builder.hpp>

#include "duckdb/column_type.hpp"
#include "tables/raw_fields.hpp"

namespace weir::duck {
namespace {

using SharedRows = std::shared_ptr<const OfferedRows>;

struct OpenOffers {
  std::mutex mutex;
  std::map<std::int64_t, SharedRows> by_id;
  std::int64_t last_id = 0;
};

OpenOffers& open_offers() {
  static OpenOffers offers;
  return offers;
}

std::string_view bytes_of(const Column& column, std::size_t row) {
  using namespace std::string_view_literals;
  if (column.type().has_bytes()) return column.get<Binary>(row);
  if (column.kind() == Kind::Bool) return column.get<Bool>(row) ? "\1"sv : "\0"sv;
  const std::size_t width = value_width(column.kind());
  return {static_cast<const char*>(column.layout().values) + (column.layout().offset + row) * width, width};
}

void pack_value(Buffer& out, const Column& column, std::size_t row) {
  if (column.is_null(row)) {
    tables::append_raw_field(out, std::nullopt);
  } else if (column.kind() == Kind::List) {
    tables::append_raw_parts(out, [&] {
      for (auto [i, end] = column.range(row); i < end; ++i) pack_value(out, column.elements(), i);
    });
  } else if (column.kind() == Kind::Struct) {
    tables::append_raw_parts(out, [&] {
      for (const Column& child : column.children()) pack_value(out, child, row);
    });
  } else {
    tables::append_raw_field(out, bytes_of(column, row));
  }
}

/// DuckDB keeps a decimal in the least integer that holds it. That is the start of weir's 16 bytes.
std::size_t stored_width(const Type& type) {
  if (type.kind() == Kind::Bool) return 1;
  if (type.kind() != Kind::Decimal) return value_width(type.kind());
  if (type.precision() <= std::numeric_limits<std::int16_t>::digits10) return sizeof(std::int16_t);
  if (type.precision() <= std::numeric_limits<std::int32_t>::digits10) return sizeof(std::int32_t);
  if (type.precision() <= std::numeric_limits<std::int64_t>::digits10) return sizeof(std::int64_t);
  return sizeof(Int128);
}

void put_value(RawVector* vector, const Type& type, Count row, std::optional<std::string_view> field);

void put_list(RawVector* vector, const Type& element, Count row, std::string_view parts) {
  RawList list{duckdb_list_vector_get_size(vector), 0};
  for (std::string_view rest = parts; !rest.empty(); ++list.length) tables::take_raw_field(rest);
  duckdb_list_vector_reserve(vector, list.offset + list.length);
  duckdb_list_vector_set_size(vector, list.offset + list.length);
  static_cast<RawList*>(duckdb_vector_get_data(vector))[row] = list;
  RawVector* elements = duckdb_list_vector_get_child(vector);
  for (Count i = 0; i < list.length; ++i)
    put_value(elements, element, list.offset + i, tables::take_raw_field(parts));
}

void put_value(RawVector* vector, const Type& type, Count row, std::optional<std::string_view> field) {
  if (!field) {
    duckdb_vector_ensure_validity_writable(vector);
    duckdb_validity_set_row_invalid(duckdb_vector_get_validity(vector), row);
  }
  if (type.kind() == Kind::Struct) {
    // The fields of a null must be null too.
    for (std::size_t i = 0; i < type.fields().size(); ++i) {
      const auto part = field ? tables::take_raw_field(*field) : std::nullopt;
      put_value(duckdb_struct_vector_get_child(vector, i), type.fields()[i].type, row, part);
    }
  } else if (type.kind() == Kind::List) {
    put_list(vector, type.element(), row, field.value_or(""));
  } else if (field && type.has_bytes()) {
    duckdb_vector_assign_string_element_len(vector, row, field->data(), field->size());
  } else if (field) {
    const std::size_t width = stored_width(type);
    std::memcpy(static_cast<char*>(duckdb_vector_get_data(vector)) + row * width, field->data(), width);
  }
}

template <class T>
void destroy(void* data) {
  std::default_delete<T>()(static_cast<T*>(data));
}

SharedRows find_offer(std::int64_t id) {
  OpenOffers& offers = open_offers();
  const std::lock_guard lock(offers.mutex);
  const auto found = offers.by_id.find(id);
  return found == offers.by_id.end() ? nullptr : found->second;
}

void bind_offer(RawBind* bind) {
  const Owned<RawValue, duckdb_destroy_value> id(duckdb_bind_get_parameter(bind, 0));
  const SharedRows offered = find_offer(duckdb_get_int64(id.get()));
  if (!offered) {
    duckdb_bind_set_error(bind, "this function is weir's own");
    return;
  }
  duckdb_bind_add_result_column(bind, row_number, handed_type(Kind::Int).get());
  for (std::size_t i = 0; i < offered->schema.size(); ++i)
    duckdb_bind_add_result_column(bind, Offer::value(i).c_str(), handed_type(offered->schema[i].type).get());
  duckdb_bind_set_cardinality(bind, offered->rows.size(), true);
  duckdb_bind_set_bind_data(bind, std::make_unique<SharedRows>(offered).release(), destroy<SharedRows>);
}

void start_scan(RawInit* init) {
  duckdb_init_set_init_data(init, std::make_unique<std::size_t>(0).release(), destroy<std::size_t>);
}

void scan_offer(RawCall* call, RawChunk* chunk) {
  const OfferedRows& offered = **static_cast<SharedRows*>(duckdb_function_get_bind_data(call));
  std::size_t& next = *static_cast<std::size_t*>(duckdb_function_get_init_data(call));
  const std::size_t count = std::min<std::size_t>(duckdb_vector_size(), offered.rows.size() - next);
  const auto wanted = std::span(offered.rows).subspan(next, count);
  std::vector<std::string_view> rests(wanted.begin(), wanted.end());

  auto* numbers = static_cast<std::size_t*>(duckdb_vector_get_data(duckdb_data_chunk_get_vector(chunk, 0)));
  for (std::size_t row = 0; row < count; ++row) numbers[row] = next + row;
  for (std::size_t i = 0; i < offered.schema.size(); ++i) {
    RawVector* vector = duckdb_data_chunk_get_vector(chunk, i + 1);
    for (std::size_t row = 0; row < count; ++row)
      put_value(vector, offered.schema[i].type, row, tables::take_raw_field(rests[row]));
  }
  duckdb_data_chunk_set_size(chunk, count);
  next += count;
}

}  // namespace

Column pack(const Chunk& chunk) {
  Builder rows(Kind::Binary);
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    for (const Column& column : chunk.columns) pack_value(rows.bytes(), column, row);
    rows.end_bytes();
  }
  return rows.finish();
}

void accept_offers(RawConnection* connection) {
  const Owned<RawFunction, duckdb_destroy_table_function> function(duckdb_create_table_function());
  duckdb_table_function_set_name(function.get(), "_weir_offer");
  duckdb_table_function_add_parameter(function.get(), handed_type(Kind::Int).get());
  duckdb_table_function_set_bind(function.get(), bind_offer);
  duckdb_table_function_set_init(function.get(), start_scan);
  duckdb_table_function_set_function(function.get(), scan_offer);
  if (duckdb_register_table_function(connection, function.get()) != State::Done)
    throw bug("DuckDB refuses the function that gives it rows");
}

void OfferedRows::add(const Column& packed) {
  for (std::size_t row = 0; row < packed.size(); ++row) rows.push_back(packed.get<Binary>(row));
  owners.push_back(packed);
}

Offer::Offer(OfferedRows rows) : rows_(std::make_shared<const OfferedRows>(std::move(rows))) {
  OpenOffers& offers = open_offers();
  const std::lock_guard lock(offers.mutex);
  id_ = ++offers.last_id;
  offers.by_id.emplace(id_, rows_);
}

Offer::~Offer() {
  OpenOffers& offers = open_offers();
  const std::lock_guard lock(offers.mutex);
  offers.by_id.erase(id_);
}

std::string Offer::sql() const { return "_weir_offer(" + std::to_string(id_) + ")"; }

}  // namespace weir::duck
