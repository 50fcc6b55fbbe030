#include "duckdb/connection.hpp"
#include "tables/names.hpp"

namespace weir::duck {

std::string literal(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) throw mistake("SQL can't hold the NUL in " + quote(text));
  return tables::sql_text(text);
}

void Result::check() {
  if (const char* message = duckdb_result_error(&raw_)) throw engine_.error(message);
}

Owned<RawChunk, duckdb_destroy_data_chunk> Result::next_chunk() {
  Owned<RawChunk, duckdb_destroy_data_chunk> chunk(duckdb_fetch_chunk(raw_));
  check();
  return chunk;
}

std::optional<std::string_view> text_at(RawVector* vector, Count row) {
  if (!duckdb_validity_row_is_valid(duckdb_vector_get_validity(vector), row)) return std::nullopt;
  RawString* string = static_cast<RawString*>(duckdb_vector_get_data(vector)) + row;
  return std::string_view(duckdb_string_t_data(string), string->length);
}

Connection::Connection(const Engine& engine) : engine_(engine) {
  RawConnection* made = nullptr;
  if (duckdb_connect(engine.raw(), &made) != State::Done) throw engine.error("DuckDB gives no connection");
  connection_.reset(made);
}

Connection::Statement Connection::prepare(const std::string& sql) {
  RawStatement* made = nullptr;
  const State state = duckdb_prepare(raw(), sql.c_str(), &made);
  Statement statement(made);
  if (state == State::Done) return statement;
  const char* message = duckdb_prepare_error(made);
  throw engine_.error(message ? message : "DuckDB can't prepare the statement");
}

std::unique_ptr<Result> Connection::execute(const std::string& sql, const TextList& texts) {
  const Statement statement = prepare(sql);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (duckdb_bind_varchar_length(statement.get(), i + 1, texts[i].data(), texts[i].size()) != State::Done)
      throw engine_.error("DuckDB can't take the text " + quote(texts[i]));
  }
  auto result = std::make_unique<Result>(engine_);
  const State state = duckdb_execute_prepared(statement.get(), result->raw());
  result->check();
  if (state != State::Done) throw engine_.error("DuckDB can't run the statement");
  return result;
}

bool Connection::run(const std::string& sql, const TextList& texts) {
  const auto result = execute(sql, texts);
  return duckdb_result_return_type(*result->raw()) == result_of_rows && result->next_chunk();
}

std::uint64_t Connection::change(const std::string& sql) {
  return duckdb_rows_changed(execute(sql, {})->raw());
}

void Connection::each_row(const std::string& query, const TextList& texts,
                          const std::function<void(Row)>& visit) {
  const auto result = execute("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (" + query + ")", texts);
  while (const auto chunk = result->next_chunk()) {
    std::vector<std::string_view> values(duckdb_data_chunk_get_column_count(chunk.get()));
    for (Count row = 0; row < duckdb_data_chunk_get_size(chunk.get()); ++row) {
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = text_at(duckdb_data_chunk_get_vector(chunk.get(), i), row).value_or("");
      visit(values);
    }
  }
}

std::vector<TextList> Connection::rows(const std::string& query, const TextList& texts) {
  std::vector<TextList> all;
  each_row(query, texts, [&](Row row) { all.emplace_back(row.begin(), row.end()); });
  return all;
}

std::string Connection::value(const std::string& query, const TextList& texts) {
  const std::vector<TextList> all = rows(query, texts);
  return all.empty() ? "" : all.front().front();
}

std::vector<ResultColumn> Connection::describe(const std::string& sql) {
  const Statement statement = prepare(sql);
  if (duckdb_prepared_statement_type(statement.get()) != select_statement) return {};
  std::vector<ResultColumn> columns;
  for (Count i = 0; i < duckdb_prepared_statement_column_count(statement.get()); ++i) {
    const OwnedType type(duckdb_prepared_statement_column_logical_type(statement.get(), i));
    columns.push_back(
        {taken_text(duckdb_prepared_statement_column_name(statement.get(), i)), ColumnType::of(type.get())});
  }
  return columns;
}

std::unique_ptr<Result> Connection::stream(const std::string& query) {
  const Statement statement = prepare(query);
  RawPending* made = nullptr;
  const State started = duckdb_pending_prepared_streaming(statement.get(), &made);
  const Owned<RawPending, duckdb_destroy_pending> pending(made);
  if (started != State::Done) throw engine_.error(duckdb_pending_error(made));
  auto result = std::make_unique<Result>(engine_);
  duckdb_execute_pending(made, result->raw());
  result->check();
  return result;
}

}  // namespace weir::duck
