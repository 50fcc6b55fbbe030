#include "mysql/rows.hpp"

#include <array>
#include <charconv>

#include "tables/raw_fields.hpp"
#include "text/number_text.hpp"

namespace weir::my {
namespace {

constexpr unsigned binary_charset = 63;
constexpr std::size_t least_slot_bytes = 128;

std::string_view attribute_of(const MYSQL_FIELD& field, mariadb_field_attr_t which) {
  MARIADB_CONST_STRING found{};
  mariadb_field_attr(&found, &field, which);
  return {found.str, found.length};
}

ColumnType decimal_type_of(const MYSQL_FIELD& field) {
  const bool has_sign = (field.flags & UNSIGNED_FLAG) == 0;
  const int scale = static_cast<int>(field.decimals);
  const int digits = static_cast<int>(field.length) - (has_sign ? 1 : 0) - (scale > 0 ? 1 : 0);
  return {.family = Family::Decimal, .size = std::max({digits, scale, 1}), .scale = scale};
}

/// MariaDB sends its own types, and its JSON, as text with a mark.
ColumnType string_type_of(const MYSQL_FIELD& field) {
  if (attribute_of(field, MARIADB_FIELD_ATTR_FORMAT_NAME) == "json") return {.family = Family::Json};
  if ((field.flags & (ENUM_FLAG | SET_FLAG)) != 0) return {.family = Family::Enum};
  if (field.charsetnr == binary_charset) return {.family = Family::Binary};
  const std::string_view own_name = attribute_of(field, MARIADB_FIELD_ATTR_DATA_TYPE_NAME);
  return {.name = std::string(own_name), .family = own_name.empty() ? Family::Text : Family::Other};
}

ColumnType type_of(const MYSQL_FIELD& field) {
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_YEAR:
      return {.family = Family::Integer};
    case MYSQL_TYPE_LONGLONG:
      return {.family = Family::Integer, .bits = 64, .is_unsigned = (field.flags & UNSIGNED_FLAG) != 0};
    case MYSQL_TYPE_BIT:
      return {.family = Family::Bit, .bits = static_cast<int>(field.length), .is_unsigned = true};
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
      return decimal_type_of(field);
    case MYSQL_TYPE_FLOAT:
      return {.family = Family::Float};
    case MYSQL_TYPE_DOUBLE:
      return {.family = Family::Double};
    case MYSQL_TYPE_DATE:
      return {.family = Family::Date};
    case MYSQL_TYPE_DATETIME:
      return {.family = Family::DateTime};
    case MYSQL_TYPE_TIMESTAMP:
      return {.family = Family::Timestamp};
    case MYSQL_TYPE_TIME:
      return {.family = Family::Time};
    case MYSQL_TYPE_JSON:
      return {.family = Family::Json};
    case MYSQL_TYPE_NULL:
      return {.family = Family::Text};
    default:
      return string_type_of(field);
  }
}

/// The library makes text of all the rest, without loss.
enum_field_types buffer_type_of(Family family) {
  if (family == Family::Float) return MYSQL_TYPE_FLOAT;
  return family == Family::Double ? MYSQL_TYPE_DOUBLE : MYSQL_TYPE_STRING;
}

template <class Number>
void append_number(Buffer& out, Number number) {
  std::array<char, scalar_text_room> text;
  const char* end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
  tables::append_raw_field(out, std::string_view(text.data(), end));
}

template <class Number>
Number number_in(const std::string& bytes) {
  Number number{};
  std::memcpy(&number, bytes.data(), sizeof number);
  return number;
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8U | byte;
  return number;
}

std::string_view without_zerofill(std::string_view number) {
  while (number.size() > 1 && number[0] == '0' && number[1] != '.') number.remove_prefix(1);
  return number;
}

/// 12:00:00.500000 as 12:00:00.5, so that a value's text doesn't depend on its column's digits.
std::string_view without_last_zeros(std::string_view time) {
  if (time.find('.') == std::string_view::npos) return time;
  time = time.substr(0, time.find_last_not_of('0') + 1);
  return time.substr(0, time.size() - (time.ends_with('.') ? 1 : 0));
}

}  // namespace

Rows::Rows(Connection& connection, const std::string& sql)
    : connection_(connection), statement_(mysql_stmt_init(connection.link().get()), mysql_stmt_close) {
  if (!statement_) throw std::bad_alloc();
  const int status = connection_.link().call(mysql_stmt_prepare_start, mysql_stmt_prepare_cont,
                                             statement_.get(), sql.data(), sql.size());
  if (status != 0) fail();
  if (mysql_stmt_param_count(statement_.get()) > 0) throw mistake("a parameter is written :name, and not ?");
}

// Closing a statement would first read all its rows.
Rows::~Rows() {
  if (has_rows_left_) connection_.link().cut();
}

void Rows::fail() const {
  MYSQL_STMT* statement = statement_.get();
  connection_.fail(mysql_stmt_errno(statement), mysql_stmt_sqlstate(statement), mysql_stmt_error(statement));
}

std::vector<ResultColumn> Rows::columns() const {
  std::vector<ResultColumn> found;
  for (const MYSQL_FIELD& field :
       std::span(mariadb_stmt_fetch_fields(statement_.get()), mysql_stmt_field_count(statement_.get()))) {
    found.push_back({std::string(field.name, field.name_length),
                     type_of(field),
                     {field.db, field.org_table},
                     field.org_name});
  }
  return found;
}

void Rows::start() {
  if (connection_.link().call(mysql_stmt_execute_start, mysql_stmt_execute_cont, statement_.get()) != 0)
    fail();
  has_rows_left_ = true;
  for (const ResultColumn& column : columns()) {
    Slot& slot = slots_.emplace_back();
    slot.family = column.type.family;
    slot.bytes.resize(least_slot_bytes);
  }
  bind();
}

void Rows::bind() {
  binds_.assign(slots_.size(), {});
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    binds_[i].buffer_type = buffer_type_of(slots_[i].family);
    binds_[i].buffer = slots_[i].bytes.data();
    binds_[i].buffer_length = slots_[i].bytes.size();
    binds_[i].length = &slots_[i].length;
    binds_[i].is_null = &slots_[i].is_null;
  }
  if (mysql_stmt_bind_result(statement_.get(), binds_.data()) != 0) fail();
}

bool Rows::fetch_long_fields() {
  bool has_grown = false;
  for (unsigned i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[i];
    if (slot.is_null != 0 || slot.length <= slot.bytes.size()) continue;
    slot.bytes.resize(slot.length);
    has_grown = true;
    MYSQL_BIND whole = binds_[i];
    whole.buffer = slot.bytes.data();
    whole.buffer_length = slot.bytes.size();
    if (mysql_stmt_fetch_column(statement_.get(), &whole, i, 0) != 0) fail();
  }
  return has_grown;
}

bool Rows::fetch(tables::RawRows& rows) {
  const int status = connection_.link().call(mysql_stmt_fetch_start, mysql_stmt_fetch_cont, statement_.get());
  has_rows_left_ = status == 0 || status == MYSQL_DATA_TRUNCATED;
  if (status == MYSQL_NO_DATA) return false;
  if (!has_rows_left_) fail();
  const bool has_grown = fetch_long_fields();
  rows.start_row();
  for (const Slot& slot : slots_) append(slot, rows.bytes);
  // This comes last: binding anew forgets the row, and in some releases zeroes its lengths (CONC-821).
  if (has_grown) bind();
  return true;
}

void Rows::skip_the_rest() {
  while (has_rows_left_) {
    tables::RawRows skipped;
    fetch(skipped);
  }
}

void Rows::append(const Slot& slot, Buffer& out) const {
  const std::string_view text(slot.bytes.data(), slot.is_null != 0 ? 0 : slot.length);
  const bool is_dated = slot.family >= Family::Date && slot.family <= Family::Timestamp;
  const bool counts_as_null = nulls_zero_dates && is_dated && is_zero_date(text);
  if (slot.is_null != 0 || counts_as_null) {
    tables::append_raw_field(out, std::nullopt);
  } else if (slot.family == Family::Float) {
    append_number(out, number_in<float>(slot.bytes));
  } else if (slot.family == Family::Double) {
    append_number(out, number_in<double>(slot.bytes));
  } else if (slot.family == Family::Bit) {
    append_number(out, big_endian(text));
  } else if (slot.family <= Family::Decimal) {
    tables::append_raw_field(out, without_zerofill(text));
  } else {
    tables::append_raw_field(out, slot.family == Family::Time ? without_last_zeros(text) : text);
  }
}

}  // namespace weir::my
