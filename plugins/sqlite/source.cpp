#include "sqlite/source.hpp"

#include <numeric>
#include <weir/take.hpp>

#include "sqlite/query.hpp"
#include "sqlite/store.hpp"
#include "sqlite/survey.hpp"
#include "tables/names.hpp"

namespace weir::sqlite {

class SqliteSource::BlockSplit final : public Split {
 public:
  BlockSplit(const SqliteSource& source, Block block, std::uint64_t first)
      : source_(source), block_(std::move(block)), first_(first) {}

  void read(SourceOutput& out) override {
    const std::string& file = source_.location_.name;
    auto [chunk, bad] = decode_block(block_, source_.names_, source_.readings_, source_.needs_);
    std::vector<std::uint32_t> good;
    std::vector<std::uint64_t> positions;
    auto next_bad = bad.begin();
    for (std::uint32_t row = 0; row < chunk.rows; ++row) {
      if (next_bad != bad.end() && next_bad->first == row) {
        out.reject(good.size(), Unit::Record, std::move(next_bad++->second).in_file(file, first_ + row),
                   show_record(block_, row, source_.names_));
      } else {
        good.push_back(row);
        positions.push_back(first_ + row);
      }
    }
    block_ = {};
    if (!good.empty()) out.emit(take(chunk, good), file, Unit::Record, positions);
  }

 private:
  const SqliteSource& source_;
  Block block_;
  std::uint64_t first_;
};

Description SqliteSource::describe() {
  Description description(
      "sqlite",
      "Reads a table or a query of a SQLite database.\n"
      "A column has its declared type where every value bears that out, and is otherwise typed "
      "by its values. A database with one table needs neither `table` nor `query`.");
  Location::declare(description, "The database file.");
  description.optional<std::string>("table", "The table or view to read.")
      .optional<std::string>("query",
                             "A SELECT to read. `:name` in it is a parameter of the job, bound as a value.")
      .code();
  TypeOptions::declare(description);
  return description.extensions({".db", ".sqlite", ".sqlite3"})
      .example(R"({"path": "shop.db", "query": "select id, total from orders where total > 100"})");
}

void SqliteSource::check(const Options& options, Services services) {
  Location::read(options, services);
  if (!TypeOptions(options).infers()) {
    throw mistake("\"none\" is for CSV and XML; here, \"types\" can make a column text").in_option("infer");
  }
  if (const auto query = options.find<std::string>("query")) {
    if (options.has("table")) throw mistake("\"table\" and \"query\" can't both be given").in_option("query");
    for_option("query", [&] { check_sql(*query, services); });
  }
}

SqliteSource::SqliteSource(const Options& options, SourceSetup& setup)
    : services_(setup.services()), location_(Location::read(options, services_)), spool_(services_) {
  connection_.emplace(location_, Access::Read, services_);
  // One transaction makes the rows that are read the rows that were surveyed.
  if (!connection_->is_lent()) connection_->execute("BEGIN");
  const auto sql = options.find<std::string>("query");
  query_ = sql ? for_option("query", [&] { return prepare_own_query(*sql); }) : prepare_table(options, setup);
  names_ = column_names(query_);
  find_types(TypeOptions(options));
  for (std::size_t i = 0; i < names_.size(); ++i) setup.add_column(names_[i], readings_[i].type);
}

Statement SqliteSource::prepare_table(const Options& options, SourceSetup& setup) {
  auto name = options.find<std::string>("table");
  if (!name) {
    const TableNames all(*connection_);
    if (all.with_views.empty()) throw failure("the database has no tables").in_file(location_.name);
    if (all.tables.size() != 1) {
      throw mistake("the option \"table\" or \"query\" must say what to read")
          .in_file(location_.name)
          .with_hint("the database has " + tables::show_names(all.with_views));
    }
    name = all.tables.front();
    setup.pin("table", *name);
  }
  const auto table = TableInfo::find(*connection_, *name);
  if (!table) {
    throw failure("there is no table " + quote(*name))
        .in_file(location_.name)
        .with_hint(suggest(*name, TableNames(*connection_).with_views));
  }
  can_rewind_ = !table->is_view && !connection_->is_lent();
  // An index that happens to hold every column would give the rows in its own order.
  return connection_->prepare("SELECT * FROM " + table->sql() + " NOT INDEXED");
}

Statement SqliteSource::prepare_own_query(const std::string& sql) {
  try {
    return prepare_query(*connection_, sql, services_.params());
  } catch (Error& error) {
    // A missing table is a missing input. Anything else that SQLite finds wrong with the query is the job's
    // fault.
    if (connection_->code() == SQLITE_ERROR && !error.message.starts_with("no such table"))
      error.fault = Fault::Mistake;
    throw;
  }
}

/// A table is simply read twice. A query might be slow, or give other rows the second time, so its rows are
/// kept.
void SqliteSource::find_types(const TypeOptions& types) {
  const auto given = types.match(names_);
  std::vector<Survey> surveys;
  for (int column = 0; column < query_.columns(); ++column) {
    const char* declared = sqlite3_column_decltype(query_.raw(), column);
    surveys.emplace_back(declared ? declared : "");
    wanted_.push_back(!can_rewind_ || !given[column]);
  }
  const bool all_given = std::find(given.begin(), given.end(), std::nullopt) == given.end();
  const std::uint64_t sample = all_given ? 0 : types.sample({}).value_or(UINT64_MAX);
  for (std::uint64_t seen = 0; seen < sample && !ended_;) {
    const Block block = fetch(std::min<std::uint64_t>(sample - seen, services_.chunk_rows()));
    block.each_column(names_.size(), [&](std::size_t column, std::span<const Value> values) {
      if (!given[column]) surveys[column].add(values, seen + 1);
    });
    if (!can_rewind_) spool_.push(block);
    seen += block.rows();
  }
  if (can_rewind_) {
    query_.reset();
    ended_ = false;
  }
  if (ended_) disconnect();

  for (std::size_t i = 0; i < names_.size(); ++i) {
    readings_.push_back(given[i] ? Reading{*given[i], TextAs::JsonOrString} : surveys[i].reading());
    if (const auto note = given[i] ? std::nullopt : surveys[i].note(names_[i])) services_.note(*note);
  }
}

void SqliteSource::start(const Needs& needs) {
  needs_ = needs;
  for (std::size_t i = 0; i < needs.size(); ++i) wanted_[i] = needs[i].use != Use::None;
  // An open reader would block the commit, or read the new rows too. And a lent connection stays on this
  // thread.
  if (!location_.lent && !Store::is_written(location_, services_)) return;
  while (!ended_) spool_.push(fetch(services_.chunk_rows()));
  disconnect();
}

std::unique_ptr<Split> SqliteSource::next_split() {
  Block block = !spool_.empty() ? spool_.pop() : ended_ ? Block() : fetch(services_.chunk_rows());
  if (ended_) disconnect();
  if (block.rows() == 0) return nullptr;
  const std::uint64_t first = std::exchange(records_, records_ + block.rows()) + 1;
  return std::make_unique<BlockSplit>(*this, std::move(block), first);
}

Block SqliteSource::fetch(std::size_t max_rows) {
  services_.stop_if_cancelled();
  return Block::fetch(query_, wanted_, max_rows, ended_);
}

void SqliteSource::disconnect() {
  query_ = {};
  connection_.reset();
}

}  // namespace weir::sqlite
