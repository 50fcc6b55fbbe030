#include "csv/source.hpp"

#include <fmt/core.h>

#include "csv/file_notes.hpp"
#include "csv/framer.hpp"

namespace weir::csv {

Description CsvSource::describe() {
  Description description(
      "csv",
      "Reads files of comma-, semicolon-, tab- or bar-separated values.\n"
      "The delimiter, a title above the header, and how numbers and dates are spelt are found "
      "in the files. A type is inferred only if no value changes.");
  description.uses_files()
      .reads_text()
      .shards()
      .extensions({".csv", ".tsv"})
      .optional<std::string>(
          "delimiter",
          "One or more characters, or tab. By default, whichever of , ; tab and | the header holds.")
      .option<std::string>("quote", "The character that quotes a field, or nothing if none does.", "\"")
      .optional<std::string>(
          "escape", "The character that makes a quote within quotes plain text, such as a backslash.")
      .optional<std::string>("comment", "What the lines to be skipped start with, such as #.")
      .option<bool>("header", "Whether the first row names the columns. If not, they are column_1 and so on.",
                    "true")
      .optional<std::int64_t>("skip_rows",
                              "The lines above the header. By default, a title that an empty row sets off.")
      .option<std::int64_t>("skip_after_header",
                            "The rows to skip below each file's header, such as one of units.", "0")
      .option<std::int64_t>("skip_footer", "The rows to skip at the end of each file, such as one of totals.",
                            "0")
      .option<bool>(
          "keep_empty_rows",
          "Keeps rows of bare delimiters, and the blank lines that end a file of one column, as nulls.",
          "false")
      .option<bool>("pad_short_rows", "Fills a row that has fewer fields than the header with nulls.",
                    "false")
      .example(R"({"path": "orders/*.csv", "null": ["n/a"], "types": {"zip": "text"}})");
  declare_spelling_options(description);
  declare_type_options(description);
  return description;
}

void CsvSource::check(const Options& options, Services /*services*/) {
  std::ignore = std::tuple(LayoutOptions(options), Spellings(options), TypeOptions(options));
}

CsvSource::CsvSource(const Options& options, SourceSetup& setup)
    : services_(setup.services()),
      notes_(setup),
      layout_(options),
      spellings_(options),
      types_(options),
      files_(setup.files()),
      layouts_(files_.size()),
      sighted_(files_.size()),
      sampled_(!types_.infers() || types_.sample(files_)),
      blocks_(
          services_, files_,
          [this](std::size_t file) {
            return std::make_unique<CsvFramer>(
                layout_, files_[file], [this, file](Preamble preamble) { found(file, std::move(preamble)); });
          },
          [this](const Block& block, SourceOutput& out) { parse(block, out); }) {
  blocks_.take_part(setup);
  if (const Share* share = setup.share()) {
    schema_ = share->schema;
    columns_.add(names_of(schema_));
    parser_.emplace(spellings_.match(columns_.names()), unpack_findings(*share, layout_, files_, layouts_));
    return;
  }
  const auto typed = infer(setup);
  for (std::size_t i = 0; i < typed.size(); ++i) schema_.push_back({columns_.names()[i], typed[i].type()});
  setup.set_schema(schema_);
  if (const PlanOutput* plan = setup.plan()) {
    unreported_records_ = 0;
    blocks_.add_parts(*plan);
    plan->set_findings(pack_findings(typed, layouts_));
  }
}

CsvSource::~CsvSource() {
  if (sampled_) note_rows();
  notes_.flush();
  // Only its columns were wanted, as by `weir check`.
  if (const std::uint64_t count = unreported_records_) {
    services_.note(fmt::format(
        "{} record{} can't be split into the header's fields, and had no say in the types; a run names each",
        count, count == 1 ? "" : "s"));
  }
}

void CsvSource::start(const Needs& needs) {
  parser_->set_needs(needs);
  notes_.start(schema_, needs);
}

void CsvSource::note_rows() {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    if (layouts_[file]) note_sighted(file, *layouts_[file], sighted_[file], columns_.names(), notes_);
  }
  note_empty_rows(sighted_, notes_);
}

void CsvSource::found(std::size_t file, Preamble preamble) {
  const auto& known = layouts_[file];
  if (known && known->preamble.names == preamble.names) return;
  FileLayout layout{files_[file].path, std::move(preamble), {}};
  layout.preamble.skips_headers = true;
  if (parser_) admit_late(file, layout);
  layouts_[file] = std::move(layout);
}

/// The sample ended before this file, and the schema is fixed.
void CsvSource::admit_late(std::size_t file, FileLayout& layout) {
  Preamble& preamble = layout.preamble;
  layout.columns = columns_.find(preamble.names);
  const auto unknown = std::find(layout.columns.begin(), layout.columns.end(), ColumnSet::absent);
  if (unknown != layout.columns.end()) {
    throw failure("the column " + quote(preamble.names[unknown - layout.columns.begin()]) +
                  " was not in the sample")
        .in_file(layout.path, preamble.header_line)
        .with_hint(R"(set "infer" to "all")");
  }
  preamble.skips_headers = !parser_->could_read_header(layout);
  if (preamble.last_delimiter == LastDelimiter::Perhaps) preamble.last_delimiter = LastDelimiter::Yes;
  note_preamble(file, preamble, notes_);
}

void CsvSource::remember(std::size_t file, const Sighted& sighted) {
  const std::lock_guard lock(sighted_mutex_);
  sighted_[file].merge(sighted);
}

void CsvSource::parse(const Block& block, SourceOutput& out) {
  unreported_records_ = 0;
  const FileLayout& layout = *layouts_[block.file];
  spare_rows_.with_one([&](Rows& rows) {
    rows.load(block, layout.preamble, layout_.keep_empty_rows);
    parser_->parse(block, layout, rows, out);
    if (sampled_) remember(block.file, rows.sighted());
  });
}

}  // namespace weir::csv
