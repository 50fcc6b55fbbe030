// The part of DuckDB's C API that weir calls, as of 1.4. conda-forge's libduckdb comes without its header.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace weir::duck {

using Count = std::uint64_t;

enum class State : std::int32_t { Done, Failed };  // NOLINT(performance-enum-size): the size is C's.

enum class TypeId : std::int32_t {  // NOLINT(performance-enum-size)
  Boolean = 1,
  TinyInt = 2,
  SmallInt = 3,
  Integer = 4,
  BigInt = 5,
  UTinyInt = 6,
  USmallInt = 7,
  UInteger = 8,
  UBigInt = 9,
  Float = 10,
  Double = 11,
  Timestamp = 12,
  Date = 13,
  Time = 14,
  Interval = 15,
  HugeInt = 16,
  Varchar = 17,
  Blob = 18,
  Decimal = 19,
  TimestampS = 20,
  TimestampMs = 21,
  TimestampNs = 22,
  Enum = 23,
  List = 24,
  Struct = 25,
  Map = 26,
  Uuid = 27,
  Union = 28,
  TimestampTz = 31,
  UHugeInt = 32,
  Array = 33,
};

inline constexpr int select_statement = 1;
inline constexpr int result_of_rows = 3;

// What the library hands out, and only it looks into.
struct RawBind;
struct RawCall;
struct RawChunk;
struct RawConfig;
struct RawConnection;
struct RawDatabase;
struct RawFunction;
struct RawInit;
struct RawPending;
struct RawStatement;
struct RawType;
struct RawValue;
struct RawVector;
struct RawResult {
  std::array<std::uint64_t, 6> words;
};

// The entries of vectors.
struct RawString {
  std::uint32_t length;
  std::array<std::uint32_t, 3> rest;
};
struct RawList {
  Count offset;
  Count length;
};

extern "C" {
void duckdb_free(void* memory);
Count duckdb_vector_size();

State duckdb_create_config(RawConfig** config);
State duckdb_set_config(RawConfig* config, const char* name, const char* value);
void duckdb_destroy_config(RawConfig** config);
State duckdb_open_ext(const char* path, RawDatabase** database, RawConfig* config, char** error);
void duckdb_close(RawDatabase** database);
State duckdb_connect(RawDatabase* database, RawConnection** connection);
void duckdb_interrupt(RawConnection* connection);
void duckdb_disconnect(RawConnection** connection);

State duckdb_prepare(RawConnection* connection, const char* sql, RawStatement** statement);
const char* duckdb_prepare_error(RawStatement* statement);
void duckdb_destroy_prepare(RawStatement** statement);
int duckdb_prepared_statement_type(RawStatement* statement);
Count duckdb_prepared_statement_column_count(RawStatement* statement);
char* duckdb_prepared_statement_column_name(RawStatement* statement, Count column);
RawType* duckdb_prepared_statement_column_logical_type(RawStatement* statement, Count column);
State duckdb_bind_varchar_length(RawStatement* statement, Count number, const char* text, Count length);
State duckdb_execute_prepared(RawStatement* statement, RawResult* result);

State duckdb_pending_prepared_streaming(RawStatement* statement, RawPending** pending);
const char* duckdb_pending_error(RawPending* pending);
State duckdb_execute_pending(RawPending* pending, RawResult* result);
void duckdb_destroy_pending(RawPending** pending);

const char* duckdb_result_error(RawResult* result);
int duckdb_result_return_type(RawResult result);
Count duckdb_rows_changed(RawResult* result);
RawChunk* duckdb_fetch_chunk(RawResult result);
void duckdb_destroy_result(RawResult* result);

Count duckdb_data_chunk_get_size(RawChunk* chunk);
void duckdb_data_chunk_set_size(RawChunk* chunk, Count rows);
Count duckdb_data_chunk_get_column_count(RawChunk* chunk);
RawVector* duckdb_data_chunk_get_vector(RawChunk* chunk, Count column);
void duckdb_destroy_data_chunk(RawChunk** chunk);

void* duckdb_vector_get_data(RawVector* vector);
std::uint64_t* duckdb_vector_get_validity(RawVector* vector);
void duckdb_vector_ensure_validity_writable(RawVector* vector);
bool duckdb_validity_row_is_valid(std::uint64_t* validity, Count row);
void duckdb_validity_set_row_invalid(std::uint64_t* validity, Count row);
const char* duckdb_string_t_data(RawString* string);
void duckdb_vector_assign_string_element_len(RawVector* vector, Count row, const char* bytes, Count length);
RawVector* duckdb_list_vector_get_child(RawVector* vector);
Count duckdb_list_vector_get_size(RawVector* vector);
State duckdb_list_vector_reserve(RawVector* vector, Count size);
State duckdb_list_vector_set_size(RawVector* vector, Count size);
RawVector* duckdb_struct_vector_get_child(RawVector* vector, Count field);

RawType* duckdb_create_logical_type(TypeId id);
RawType* duckdb_create_decimal_type(std::uint8_t precision, std::uint8_t scale);
RawType* duckdb_create_list_type(RawType* element);
RawType* duckdb_create_struct_type(RawType** types, const char** names, Count count);
void duckdb_destroy_logical_type(RawType** type);
TypeId duckdb_get_type_id(RawType* type);
char* duckdb_logical_type_get_alias(RawType* type);
std::uint8_t duckdb_decimal_width(RawType* type);
std::uint8_t duckdb_decimal_scale(RawType* type);
RawType* duckdb_list_type_child_type(RawType* type);
RawType* duckdb_array_type_child_type(RawType* type);
Count duckdb_struct_type_child_count(RawType* type);
char* duckdb_struct_type_child_name(RawType* type, Count field);
RawType* duckdb_struct_type_child_type(RawType* type, Count field);

RawFunction* duckdb_create_table_function();
void duckdb_table_function_set_name(RawFunction* function, const char* name);
void duckdb_table_function_add_parameter(RawFunction* function, RawType* type);
void duckdb_table_function_set_bind(RawFunction* function, void (*bind)(RawBind*));
void duckdb_table_function_set_init(RawFunction* function, void (*init)(RawInit*));
void duckdb_table_function_set_function(RawFunction* function, void (*fill)(RawCall*, RawChunk*));
State duckdb_register_table_function(RawConnection* connection, RawFunction* function);
void duckdb_destroy_table_function(RawFunction** function);
RawValue* duckdb_bind_get_parameter(RawBind* bind, Count index);
void duckdb_bind_add_result_column(RawBind* bind, const char* name, RawType* type);
void duckdb_bind_set_cardinality(RawBind* bind, Count rows, bool is_exact);
void duckdb_bind_set_bind_data(RawBind* bind, void* data, void (*destroy)(void*));
void duckdb_bind_set_error(RawBind* bind, const char* message);
void duckdb_init_set_init_data(RawInit* init, void* data, void (*destroy)(void*));
void* duckdb_function_get_bind_data(RawCall* call);
void* duckdb_function_get_init_data(RawCall* call);
std::int64_t duckdb_get_int64(RawValue* value);
void duckdb_destroy_value(RawValue** value);
}

template <class T, void (*Destroy)(T**)>
struct Destroyer {
  void operator()(T* handle) const { Destroy(&handle); }
};
template <class T, void (*Destroy)(T**)>
using Owned = std::unique_ptr<T, Destroyer<T, Destroy>>;

using OwnedType = Owned<RawType, duckdb_destroy_logical_type>;

/// Frees a string that the library has made. A null is empty.
inline std::string taken_text(char* text) {
  const std::unique_ptr<char, void (*)(void*)> owned(text, duckdb_free);
  return text ? text : "";
}

}  // namespace weir::duck
