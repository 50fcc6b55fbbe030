#include "json/rows_source.hpp"

#include <fmt/core.h>

#include "blocks/split_that.hpp"
#include "inference/type_options.hpp"
#include "records/type_notes.hpp"

namespace weir::json {
namespace {

/// The elements of the option's array, numbered from 1. They lie in `text`.
std::vector<Record> records_of(const Options& options, Buffer& text) {
  const std::string json = options.get<JsonText>("rows").text;
  auto error = find_json_mistake(json);
  if (error || *std::find_if_not(json.begin(), json.end(), is_json_space) != '[') {
    throw mistake(error ? error->message : quote(json) + " is not a list")
        .in_option("rows")
        .with_hint(R"(give a list of objects, such as [{"id": 1}, {"id": 2}])");
  }
  text.append(json);

  const Pointer top;
  RecordFinder finder(top);
  JsonCursor cursor{text.view()};
  std::vector<Record> records;
  while (const auto record = finder.next(cursor)) records.emplace_back(record->text, records.size() + 1);
  return records;
}

}  // namespace

Description RowsSource::describe() {
  return Description("rows",
                     "Rows written in the job itself, such as a small table for a lookup.\n"
                     "Their types are inferred as for JSON.")
      .shards()
      .option<JsonText>("rows", "A list of objects, one for each row.")
      .optional<TextMap>("types", R"(Types for some of the columns, as {"since": "date"}.)")
      .example(R"({"rows": [{"code": "SE", "country": "Sweden"}, {"code": "MX", "country": "Mexico"}]})");
}

void RowsSource::check(const Options& options, Services /*services*/) {
  const TypeOptions types(options);
  Buffer text;
  records_of(options, text);
}

RowsSource::RowsSource(const Options& options, SourceSetup& setup)
    : services_(setup.services()), notes_(setup), records_(records_of(options, text_)) {
  Inference inference(TypeOptions(options).declared(), std::nullopt);
  inference.add(records_, {});
  if (const auto& repeated = inference.repeated()) {
    notes_.add({.cause = "repeated key",
                .text = fmt::format("record {}: {}", repeated->second.position, repeated->second.note())});
  }
  columns_ = inference.columns(true, notes_);
  note_types(inference.shape(), columns_, {}, notes_);
  setup.set_schema(columns_.schema());
  setup.facts = columns_.facts();
  if (const PlanOutput* plan = setup.plan()) plan->add_part("", text_.size());
}

void RowsSource::start(const Needs& needs) {
  reader_.emplace(columns_, needs, services_.chunk_rows());
  notes_.start(columns_.schema(), needs);
}

std::unique_ptr<Split> RowsSource::next_split() {
  if (offered_) return nullptr;
  offered_ = true;
  return split_that([this](SourceOutput& out) { reader_->read(records_, {.unit = Unit::Record}, out); });
}

}  // namespace weir::json
