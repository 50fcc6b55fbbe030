#include "json/file_source.hpp"

#include <fmt/core.h>

#include "bytes/packed.hpp"
#include "inference/type_options.hpp"
#include "records/type_notes.hpp"

namespace weir::json {
namespace {

std::optional<Pointer> pointer_of(const Options& options) {
  const auto at = options.find<std::string>("at");
  return at ? std::optional(for_option("at", [&] { return Pointer::parse(*at); })) : std::nullopt;
}

/// The pointer to the first list of objects among these fields or their structs'.
std::optional<std::string> pointer_to_records(std::span<const Field> fields) {
  for (const auto& field : fields) {
    std::optional<std::string> rest;
    if (field.type.kind() == Kind::List && field.type.element().kind() == Kind::Struct) rest = "";
    if (field.type.kind() == Kind::Struct) rest = pointer_to_records(field.type.fields());
    if (rest) return Pointer::step_to(field.name) + *rest;
  }
  return std::nullopt;
}

Description with_shared_options(Description description) {
  declare_type_options(description);
  return description
      .optional<std::string>(
          "extra",
          "The name of a json column that collects the keys that the schema lacks. Without "
          "it, a record with such a key is a bad row.")
      .uses_files()
      .reads_text()
      .shards();
}

}  // namespace

Description JsonLinesSource::describe() {
  return with_shared_options(
      Description(
          "jsonl",
          "Reads JSON Lines: a record on each line.\n"
          "An object's keys are the columns, and any other record is the column \"value\". Blank lines "
          "are skipped.")
          .optional<std::string>("at", "A JSON pointer, such as /data, to an array of records in each line.")
          .extensions({".jsonl", ".ndjson"})
          .example(R"({"path": "orders/*.jsonl", "types": {"ordered_at": "timestamp"}})"));
}

Description JsonSource::describe() {
  return with_shared_options(
      Description("json",
                  "Reads the records of JSON documents, of any size and any number in a row.\n"
                  "A top-level array is its records, and any other document is one. An object's keys are the "
                  "columns, and any other record is the column \"value\".")
          .optional<std::string>("at", "A JSON pointer, such as /data/items, to the array of records.")
          .extensions({".json", ".geojson"})
          .example(R"({"path": "earthquakes.geojson", "at": "/features"})"));
}

JsonLinesSource::JsonLinesSource(const Options& options, SourceSetup& setup)
    : FileSource(options, setup, line_layout(pointer_of(options))) {}

JsonSource::JsonSource(const Options& options, SourceSetup& setup)
    : FileSource(options, setup, document_layout(pointer_of(options).value_or(Pointer()))) {}

void FileSource::check(const Options& options, Services /*services*/) {
  pointer_of(options);
  const TypeOptions types(options);
  const auto extra = options.find<std::string>("extra");
  if (!types.infers() && types.declared().empty() && !extra) {
    throw mistake("with nothing inferred or declared there are no columns")
        .in_option("infer")
        .with_hint(R"(declare them in "types", or name one for whole records in "extra")");
  }
  for (const auto& field : types.declared()) {
    if (field.name != extra || field.type.kind() == Kind::Json) continue;
    throw mistake(fmt::format(R"(the column {} is json, but "types" makes it {})", quote(*extra),
                              field.type.to_string()))
        .in_option("extra");
  }
}

FileSource::FileSource(const Options& options, SourceSetup& setup, std::unique_ptr<Layout> layout)
    : services_(setup.services()),
      notes_(setup),
      files_(setup.files()),
      layout_(std::move(layout)),
      blocks_(
          services_, files_, [this](std::size_t) { return layout_->make_framer(); },
          [this](const Block& block, SourceOutput& out) { read(block, out); }),
      well_formed_(files_.size()),
      columns_(find_columns(options, setup)) {
  setup.set_schema(columns_.schema());
  setup.facts = columns_.facts();
}

Columns FileSource::find_columns(const Options& options, const SourceSetup& setup) {
  blocks_.take_part(setup);
  if (const Share* share = setup.share()) return unpack_findings(options, *share);
  Columns columns = infer(options);
  if (const PlanOutput* plan = setup.plan()) {
    plan->set_findings(pack_findings(columns));
    blocks_.add_parts(*plan);
  }
  return columns;
}

std::string FileSource::pack_findings(const Columns& columns) const {
  const auto has_no_fault = [](const auto& marks) { return std::ranges::count(marks, false) == 0; };
  const bool all_well_formed = blocks_.scanned_all() && std::ranges::all_of(well_formed_, has_no_fault);
  Packer out;
  out.number(all_well_formed).number(noted_repeat_.test());
  for (const bool is_declared : columns.declared) out.number(is_declared);
  return std::string(out.view());
}

Columns FileSource::unpack_findings(const Options& options, const Share& share) {
  Unpacker in(share.findings);
  all_well_formed_ = in.number<bool>();
  if (in.number<bool>()) noted_repeat_.test_and_set();
  Columns columns{share.schema, {}, options.find<std::string>("extra")};
  if (columns.extra) columns.keyed.pop_back();
  while (columns.declared.size() < columns.keyed.size()) columns.declared.push_back(in.number<bool>());
  return columns;
}

Columns FileSource::infer(const Options& options) {
  const TypeOptions types(options);
  Inference inference(types.declared(), options.find<std::string>("extra"));
  if (!types.infers()) return inference.columns(false, notes_);

  std::mutex mutex;
  std::size_t record_count = 0;
  std::optional<std::size_t> whole_document;
  blocks_.scan(types.sample(files_), [&](std::size_t /*worker*/, const Block& block) {
    try {
      const auto records = layout_->records_of(block);
      const bool well_formed = inference.add(records, {block.file, block.number});
      const std::lock_guard lock(mutex);
      record_count += records.size();
      if (layout_->starts_with_document(block)) whole_document = block.file;
      auto& marks = well_formed_[block.file];
      marks.resize(std::max(marks.size(), block.number + 1));
      marks[block.number] = well_formed;
    } catch (Error& error) {
      error.file = files_[block.file].path;
      throw;
    }
  });
  if (const auto& repeated = inference.repeated()) note_repeat(repeated->first.file, repeated->second);
  Columns columns = inference.columns(blocks_.scanned_all(), notes_);
  note_types(inference.shape(), columns, files_, notes_);
  if (!blocks_.scanned_all()) watch_late_zeros(inference.shape(), columns, notes_);
  if (record_count == 1 && whole_document && blocks_.scanned_all() && !options.find<std::string>("at")) {
    if (const auto pointer = pointer_to_records(columns.keyed)) {
      notes_.add({.cause = "whole document",
                  .text = R"(the whole document is one row; to read the records in it, set "at" to )" +
                          quote(*pointer),
                  .file = *whole_document});
    }
  }
  return columns;
}

void FileSource::start(const Needs& needs) {
  reader_.emplace(columns_, needs, services_.chunk_rows());
  notes_.start(columns_.schema(), needs);
}

void FileSource::read(const Block& block, SourceOutput& out) {
  const auto& marks = well_formed_[block.file];
  const bool well_formed = all_well_formed_ || (block.number < marks.size() && marks[block.number]);
  const RecordReader::Origin origin{files_[block.file].path, Unit::Line, well_formed,
                                    layout_->hint_for_malformed()};
  if (const auto repeated = reader_->read(layout_->records_of(block), origin, out)) {
    if (noted_repeat_.test()) return;
    note_repeat(block.file, *repeated);
    notes_.flush();
  }
}

void FileSource::note_repeat(std::size_t file, const RepeatedKey& repeated) {
  if (noted_repeat_.test_and_set()) return;
  notes_.add({.cause = "repeated key", .text = repeated.note(), .file = file, .line = repeated.position});
}

}  // namespace weir::json
