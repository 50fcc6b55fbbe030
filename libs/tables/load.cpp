#include "tables/load.hpp"

#include <fmt/core.h>

#include <weir/take.hpp>

#include "tables/change_writer.hpp"
#include "tables/definition.hpp"
#include "tables/family_rules.hpp"
#include "tables/indexes.hpp"
#include "tables/names.hpp"
#include "tables/null_columns.hpp"
#include "tables/packing.hpp"
#include "tables/rejected_keys.hpp"

namespace weir::tables {
namespace {

/// What a change takes while its batch is merged, beside its values.
constexpr std::uint64_t bytes_of_a_change = 128;

/// A log of changes has many rows for a key.
TableFacts without_key_of_a_log(TableFacts facts, const Schema& input, Mode mode) {
  if (mode == Mode::Append && find_field(input, op_column) && find_field(input, old_key_column))
    facts.primary_key.clear();
  return facts;
}

}  // namespace

Load::Load(TableOptions options, const DestinationSetup& setup, const Schema& renamed)
    : services_(setup.services()),
      options_(fit_for_family(std::move(options), setup.facts, setup.input_schema())),
      facts_(with_names(without_key_of_a_log(setup.facts, setup.input_schema(), options_.mode),
                        setup.input_schema(), renamed)),
      input_(options_.mode == Mode::Changes ? setup.input_schema() : Schema()),
      layout_(options_, setup.input_schema(), renamed, services_),
      id_(setup.load_id()),
      resumes_(setup.resumes()) {}

void Load::define(Database& database) {
  release();
  database_ = &database;
  if (!is_defined_) {
    for (auto& note : fit_null_columns(layout_, database, options_)) note_once(std::move(note));
  }
  const auto unique_key = options_.has_unique_key() ? layout_.key() : std::vector<std::size_t>();
  Defined defined = define_table(database, options_, layout_.stored(), unique_key, facts_);
  table_ = std::move(defined.table);
  blueprint_ = std::move(defined.blueprint);
  has_new_table_ = blueprint_.has_value();
  if (table_) {
    const Mapping mapping = layout_.map_to(*table_, options_);
    if (is_defined_) {
      check_same_types(*table_);
    } else {
      check_spellings(layout_, table_.get(), options_);
      start_encoding(mapping);
      owes_appending_note_ = options_.notes_appending && !resumes_ && table_->has_rows();
    }
    check_indexes(*table_, mapping, options_.mode, database.dialect());
    const bool has_indexed = index_versions(*table_, mapping);
    if (has_indexed && table_->has_rows()) {
      note_once(fmt::format("\"history\" gives the table {} an index on {}", quote(table_->name),
                            show_names(mapping.key)));
    }
    writer_ = member_ ? member_->writer() : make_writer(mapping);
  }
  is_defined_ = true;
}

void Load::join(Family::Member& member) {
  member_ = &member;
  if (writer_) writer_->prepare();  // It drops its temporary tables.
  writer_ = member.writer();
}

void Load::start_encoding(const Mapping& mapping) {
  encoder_ = table_->encoder(mapping);
  encodings_ = encodings_of(*table_, layout_.stored());
  widening_ = Widening(*table_, mapping, layout_, options_);
  if (layout_.change_columns() && !change_packer_)
    change_packer_.emplace(layout_, input_, facts_, table_->name);
  if (!options_.deletes_by_keys() || !has_columns() || seen_keys_) return;
  seen_keys_ = std::make_unique<SeenKeys>(*table_, layout_.map_key_to(*table_, options_), services_);
}

void Load::widen() {
  // A type that was worked out from what the column used to be might round another run's values.
  table_->lock();
  check_same_types();
  writer_->finish();
  writer_->prepare();
  take_counts();
  writer_.reset();
  const std::vector<WiderColumn> wider = widening_.needed();
  table_->widen(wider);
  for (const auto& column : wider) services_.note("widening " + show_widened(*table_, column));
  table_ = table_->reread();
  const Mapping mapping = layout_.map_to(*table_, options_);
  start_encoding(mapping);
  writer_ = make_writer(mapping);
}

std::unique_ptr<Writer> Load::make_writer(const Mapping& mapping) {
  if (!change_packer_) return table_->writer(mapping);
  const ChangeTarget target{*database_, *table_, mapping, layout_.map_key_to(*table_, options_),
                            *change_packer_};
  return std::make_unique<ChangeWriter>(target, [this](Op op) { return starts_anew(op); });
}

// A table's first copy is all its rows, so whatever the table has by then is out of date.
bool Load::starts_anew(Op op) {
  const bool is_first = !std::exchange(has_seen_change_, true);
  const bool is_first_copy = is_first && op == Op::Read && !facts_.product.empty();
  if (!is_first_copy || has_new_table_ || !table_->has_rows()) return false;
  services_.note(fmt::format("the table {} had rows, which the first copy replaces", quote(table_->name)));
  return true;
}

void Load::release() {
  writer_.reset();
  table_.reset();
}

Sight Load::sight() const {
  if (member_) return {.rows = true, .first = true, .bad_rows = true};
  return {.rows = options_.deletes_by_keys() || widening_.wants_rows(),
          .first = options_.mode == Mode::ReplaceBy || widening_.wants_rows(),
          .bad_rows = options_.mode == Mode::Sync};
}

Chunk Load::key_columns_of(const Chunk& input) const {
  Chunk keys{input.rows, {}};
  for (const std::size_t column : layout_.key()) keys.columns.push_back(input[layout_.input_index(column)]);
  return keys;
}

void Load::see_rows(const Chunk& chunk) {
  if (member_) {
    RowFaults faults;
    const Column packed = pack(chunk, faults);
    member_->see_rows(key_columns_of(chunk), packed, faults);
  }
  if (widening_.wants_rows()) widening_.see(layout_.arrange(chunk), *encoder_);
  if (!seen_keys_) return;
  Chunk keys = key_columns_of(chunk);
  if (options_.mode == Mode::ReplaceBy) {
    // A row that is known to be bad deletes nothing.
    RowFaults faults;
    pack(chunk, faults);
    if (!faults.empty()) keys = take(keys, faults.good_rows(chunk.rows));
  }
  seen_keys_->add(keys);  // A row whose key it leaves out is about to be refused.
}

void Load::see_bad_row(const RejectedRow& row) {
  ++missed_;
  const auto key = has_columns() ? key_of(row, layout_) : std::nullopt;
  if (member_ && key) member_->see_bad_row(*key);
  if (options_.mode != Mode::Sync) return;
  const bool is_kept = key && seen_keys_ && seen_keys_->add(*key);
  if (!is_kept) throw unknown_key(options_);
}

Column Load::pack(const Chunk& input, RowFaults& faults) const {
  return pack_rows(input, layout_, *encoder_, widening_, faults);
}

Chunk Load::encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const {
  if (!encoder_) return {chunk.rows, {Column::nulls(Kind::Binary, chunk.rows)}};  // write() refuses them.
  for (const auto& column : chunk.columns) add_weights(column, costs);
  if (member_)
    return {chunk.rows, {Column::nulls(Kind::Binary, chunk.rows)}};  // Its family has them already.
  if (change_packer_) return encode_changes(chunk, costs, bad);
  RowFaults faults;
  Column rows = pack(chunk, faults);
  for (const auto& [row, fault] : faults) bad.reject(row, fault.why);
  return {chunk.rows, {std::move(rows)}};
}

Chunk Load::encode_changes(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const {
  for (std::uint64_t& cost : costs) cost += bytes_of_a_change;
  RowFaults faults;
  Column rows = change_packer_->pack(chunk, std::bind_front(&Load::pack, this), faults);
  for (const auto& [row, fault] : faults)
    bad.reject(row, change_packer_->about(Change::unpack(rows.get<Binary>(row)), fault.why));
  return {chunk.rows, {std::move(rows)}};
}

Writer::Refuse Load::refuser(BadRows& bad, std::size_t first_row) {
  return [this, &bad, first_row](std::size_t row, const Error& why) {
    ++refused_;
    bad.reject(first_row + row, why);
  };
}

void Load::write(const Column& rows, BadRows& bad) {
  const bool lacks_its_key = layout_.key().size() < options_.key.size();
  if (!writer_ || lacks_its_key) {
    throw failure("the rows have no columns to put in the table " + quote(options_.table));
  }
  if (owes_appending_note_) note_appending();
  writer_->write(rows, refuser(bad, batch_rows_));
  batch_rows_ += rows.size();
  sent_ += rows.size();
}

void Load::end_batch(BadRows& bad) {
  writer_->end_batch(refuser(bad, 0));
  batch_rows_ = 0;
}

void Load::finish() {
  is_finished_ = true;
  if (!writer_) return;
  writer_->finish();
  take_counts();
  if (options_.mode == Mode::ReplaceBy && refused_ > 0 && changes_.deleted > 0) {
    services_.warn(
        fmt::format("the table {} refused {} of the new rows, after \"replace_by\" had deleted the old "
                    "rows with their keys",
                    quote(table_->name), refused_));
  }
}

void Load::prepare() {
  if (!writer_ || !encoder_) return;
  writer_->prepare();
  take_counts();
  for (auto& note : encoder_->notes()) note_once(std::move(note));
}

// Skipped rows can't be called bad: a trigger may have put them in another table, and none says which they
// were.
void Load::take_counts() {
  changes_ += writer_->take_changes();
  const std::uint64_t skipped = writer_->take_skipped();
  if (skipped == 0) return;
  skipped_ += skipped;
  services_.warn(
      fmt::format("a trigger kept {} of the rows out of the table {}", skipped, quote(table_->name)));
}

void Load::note_appending() {
  owes_appending_note_ = false;
  services_.note(
      fmt::format("the table {} has rows, and this appends to them: say so with -o mode=append, or "
                  "choose another mode, such as replace or upsert",
                  quote(table_->name)));
}

void Load::note_once(std::string note) {
  if (std::ranges::find(notes_shown_, note) != notes_shown_.end()) return;
  services_.note(note);
  notes_shown_.push_back(std::move(note));
}

void Load::check_same_types() const {
  if (table_) check_same_types(*table_->reread());
}

void Load::check_same_types(const Table& now) const {
  if (encodings_of(now, layout_.stored()) == encodings_) return;
  throw failure("another connection has changed the types of the table " + quote(now.name) +
                " during the run");
}

}  // namespace weir::tables
