#include "postgres/changes/source.hpp"

#include <fmt/core.h>

#include "postgres/changes/holdings.hpp"
#include "postgres/probes.hpp"
#include "postgres/study.hpp"
#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::pg {
namespace {

constexpr std::size_t copied_split_bytes = std::size_t{256} << 10;

std::weak_ptr<Capture>& capture_for(const ChangeOptions& options, Services services) {
  using Weak = std::weak_ptr<Capture>;
  return services.share<Weak>("weir.postgres.capture/1", options.identity(),
                              [] { return std::make_unique<Weak>(); });
}

std::shared_ptr<Capture> listed_capture(const Options& options, Services services) {
  auto capture = capture_for(ChangeOptions::read(options, services), services).lock();
  if (!capture) throw bug("a table's changes were asked for before the tables were listed");
  return capture;
}

std::optional<TableState> stored_state(const SourceSetup& setup) {
  const std::string json = setup.state();
  if (json.empty()) return std::nullopt;
  if (auto state = TableState::parse(json)) return state;
  throw failure("its state is damaged, or was stored by a newer weir")
      .with_hint("--from-start copies all the tables again");
}

}  // namespace

Description ChangesSource::describe() {
  Description description(
      "postgres_changes",
      "Copies tables of PostgreSQL, and in each later run gives their changes, from logical replication.\n"
      "Each table is an output. Its rows also have `_op`, `_lsn`, `_at`, `_old_key` and `_unchanged`, by "
      "which a "
      "database destination in the mode `changes` applies them.");
  ChangeOptions::declare(description);
  return description.lists_tables().example(
      R"({"url": "postgresql://localhost/shop", "tables": ["*"], "follow": true})");
}

std::optional<Remembering> ChangesSource::remembers(const Options& options, Services services) {
  const auto table = options.find<std::string>("table");
  if (!table) return std::nullopt;  // Each of them does, once they are listed.
  return Remembering{.identity = Address::read(options, services).lasting_name() + " " + lasting_name(*table),
                     .parts_keys = true};
}

std::shared_ptr<void> ChangesSource::list_tables(const Options& options, Services services,
                                                 const TableChoice& choice) {
  if (options.has("table")) throw mistake(R"(name the tables in "tables")").in_option("table");
  const ChangeOptions read = ChangeOptions::read(options, services);
  std::weak_ptr<Capture>& listed = capture_for(read, services);
  if (!listed.expired())
    throw mistake("two steps follow the same tables").with_hint("let both branches read one step");
  auto capture = std::make_shared<Capture>(read, services, choice);
  listed = capture;
  return capture;
}

TextList ChangesSource::survey_holdings(const Options& options, Services services,
                                        const HoldingsRequest& request) {
  return pg::survey_holdings(ChangeOptions::read(options, services), request, services);
}

ChangesSource::ChangesSource(const Options& options, SourceSetup& setup)
    : TableSource(setup.services()),
      capture_(listed_capture(options, services_)),
      member_(capture_->join(options.get<std::string>("table"), stored_state(setup),
                             [this](const tables::RawRows& rows) { keep(rows); })) {
  share_spool(capture_->spool());
  if (!member_.table.stored) {
    prepare_first_copy();
    setup.facts = facts_for_copy();
  }
  setup.facts.product = "PostgreSQL";
  setup.facts.primary_key = member_.table.shape.key;
  schema_ = member_.table.schema();
  needs_ = needs_of(schema_, Use::Used);
  setup.set_schema(schema_);
}

void ChangesSource::prepare_first_copy() {
  FollowedTable& table = member_.table;
  const Client client = capture_->client();
  TextList generated;
  for (const ShapeColumn& column : table.shape.columns) {
    if (column.is_generated) generated.push_back(column.name);
  }
  if (!generated.empty()) {
    services_.note(fmt::format("the log has no generated columns, so the table {} is copied without {}",
                               quote(table.listed.name), tables::show_names(generated)));
  }
  const Statement all{fmt::format("select {} from {}", table.selected_columns(), table.own_rows())};
  client.run("begin read only");
  for (const std::size_t column : misfits_in_query(client, all, table.types, "")) {
    services_.note(fmt::format("the column {} is read as text, since it has values that no {} holds",
                               quote(table.columns[column].name), table.columns[column].read_as));
    table.keep_as_text(column);
  }
  client.run("rollback");
}

// The source holds its rows to its rules. A copy that did so too would refuse changes that come table by
// table, or after a rule has been dropped. So it gets the key, the types and plain indexes.
TableFacts ChangesSource::facts_for_copy() {
  tables::LeftBehind unsaid;
  const TableFacts all = study_table(capture_->client(), member_.table.listed, unsaid).facts;
  TableFacts facts;
  for (const ColumnFacts& column : all.columns)
    facts.columns.push_back(
        {.name = column.name, .declaration = column.declaration, .labels = column.labels});
  for (const IndexFacts& index : all.indexes) {
    if (index.columns != member_.table.shape.key)
      facts.indexes.push_back(
          {.name = index.name, .columns = index.columns, .is_descending = index.is_descending});
  }
  return facts;
}

void ChangesSource::start(const Needs& needs) {
  needs_ = needs;
  capture_->gather();
}

void ChangesSource::committed(std::uint64_t /*records*/) { capture_->committed(); }

void ChangesSource::begin_copying(tables::RawRows& rows) {
  const FollowedTable& table = member_.table;
  if (table.stored || capture_->is_from_start()) member_.rows->add_truncate(capture_->end_stamp(), rows);
  const Client client = capture_->client();
  client.interrupt();  // A preview may have left another table's rows.
  client.run("rollback to weir_table");
  client.start_rows(fmt::format("select {} from {}", table.selected_columns(), table.own_rows()), {});
  copying_ = Copying::Begun;
}

// The changes were kept, and have come before this is called.
tables::RawRows ChangesSource::fetch() {
  tables::RawRows rows;
  if (!member_.table.needs_copy) return rows;
  if (copying_ == Copying::Awaited) begin_copying(rows);
  const Client client = capture_->client();
  while (copying_ == Copying::Begun && rows.size() < services_.chunk_rows() &&
         rows.bytes.size() < copied_split_bytes) {
    if (const Result row = client.next_row()) {
      member_.rows->add_read(row, capture_->end_stamp(), rows);
    } else {
      copying_ = Copying::Ended;
    }
  }
  return rows;
}

std::string ChangesSource::show(const tables::RawRows& rows, std::size_t row) const {
  constexpr std::size_t op_lsn_and_time = 3;
  return tables::show_fields(rows.from(row), member_.table.columns.size() + op_lsn_and_time);
}

}  // namespace weir::pg
