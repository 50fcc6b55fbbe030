#include "duckdb/sql_transform.hpp"

#include <fmt/core.h>

#include "duckdb/offer.hpp"
#include "duckdb/query.hpp"
#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::duck {
namespace {

/// With less for each thread, DuckDB fails where it could have spilt.
constexpr std::uint64_t least_memory_for_a_thread = std::uint64_t{64} << 20;

Engine::Settings within_memory(Services services) {
  const std::uint64_t memory = std::max(services.memory(), 2 * least_memory_for_a_thread);
  const std::uint64_t threads =
      std::min<std::uint64_t>(services.threads(), memory / least_memory_for_a_thread);
  return {{"memory_limit", fmt::format("{}B", memory)}, {"threads", std::to_string(threads)}};
}

}  // namespace

Description SqlTransform::describe() {
  return Description("duckdb_sql",
                     "Runs a query over the whole input, in DuckDB's SQL.\n"
                     "The input is the table `input`, and each entry of `with` is a table of its name. They "
                     "spill to disk beyond the run's memory, and the result comes when they have ended. The "
                     "query reads no file and installs nothing.")
      .option<std::string>("query", "A SELECT. `:name` in it is a parameter of the job, as a value.")
      .code()
      .spills()
      .example(
          R"({"query": "select *, rank() over (order by total desc) as place from input order by place"})");
}

void SqlTransform::check(const Options& options, Services services) { read_query(options, services); }

SqlTransform::SqlTransform(const Options& options, Setup& setup)
    : services_(setup.services()),
      engine_("", "", within_memory(services_), services_),
      tables_(setup.side_inputs()),
      query_(read_query(options, services_)) {
  tables_.insert(tables_.begin(), {"input", setup.input_schema()});
  for (const SideInput& table : tables_) create(table);
  schema_ = schema_of(describe_query(connection_, query_));
  needs_ = needs_of(schema_, Use::Used);
  setup.set_schema(schema_);
}

void SqlTransform::create(const SideInput& table) try {
  TextList columns;
  for (const auto& [name, type] : table.schema)
    columns.push_back(tables::column_sql(name, declaration_of(type)));
  if (columns.empty()) columns.emplace_back("_weir_row BIGINT");  // A table must have one.
  connection_.run(fmt::format("CREATE TABLE {} ({})", tables::sql_name(table.name), joined(columns, ", ")));
} catch (Error& error) {
  error.message = fmt::format("the table {} can't be made: {}", quote(table.name), error.message);
  error.fault = Fault::Mistake;
  throw;
}

void SqlTransform::needs(std::span<const Needs> outputs, Needs& input) {
  needs_ = outputs.front();
  for (auto& need : input) need.raise(Use::Used);
}

void SqlTransform::insert(const SideInput& table, const Chunk& chunk) {
  OfferedRows rows{.schema = table.schema};
  rows.add(pack(chunk));
  const Offer offer(std::move(rows));
  const std::string values = table.schema.empty() ? "*" : fmt::format("* EXCLUDE ({})", row_number);
  connection_.change(
      fmt::format("INSERT INTO {} SELECT {} FROM {}", tables::sql_name(table.name), values, offer.sql()));
}

void SqlTransform::side(std::size_t side, const Chunk& chunk, TransformOutput& /*out*/) {
  insert(tables_[side + 1], chunk);
}

Flow SqlTransform::process(const Chunk& chunk, TransformOutput& /*out*/) {
  insert(tables_.front(), chunk);
  return Flow::GoOn;
}

void SqlTransform::finish(TransformOutput& out) {
  QueryRows result(connection_, query_, needs_, services_);
  for (tables::RawRows rows = result.fetch(); rows.size() > 0; rows = result.fetch()) {
    const auto [chunk, faults] = decode_rows(rows, schema_, needs_);
    // The rows before a misfit go first, since a `limit` below may want no more.
    out.emit(faults.empty() ? chunk : chunk.slice(0, faults.begin()->first), {});
    if (faults.empty()) continue;
    const Error& why = faults.begin()->second.why;
    throw failure("in the query's result, " + why.message).in_column(why.column).with_hint(why.hint);
  }
}

}  // namespace weir::duck
