#include "xlsx/source.hpp"

#include <fmt/core.h>

#include "blocks/split_that.hpp"
#include "xlsx/chunk_maker.hpp"
#include "zip/expansion.hpp"

namespace weir::xlsx {
namespace {

/// Calls `use` with the workbook, and names its file in an error.
template <class Use>
void with_workbook(Services services, const std::string& path, Use use) {
  try {
    Workbook workbook(services, path);
    use(workbook);
  } catch (Error& error) {
    if (error.file.empty()) error.file = path;
    throw;
  }
}

TextList sheet_names(const Workbook& workbook) {
  TextList names;
  for (const Sheet& sheet : workbook.sheets()) names.push_back(sheet.name);
  return names;
}

}  // namespace

Description XlsxSource::describe() {
  Description description("xlsx",
                          "Reads a sheet of Excel workbooks.\n"
                          "Each cell's own type decides, and a formula gives its stored result.");
  description
      .optional<std::string>("sheet",
                             "Its name, or its number from 1. By default, the first that is visible.")
      .names_table();
  TableOptions::declare(description);
  return description
      .optional<TextMap>(
          "types",
          R"(Types for some of the columns, as {"zip": "text"}. A cell that doesn't fit is a bad row.)")
      .uses_files()
      .lists_tables()
      .shards_by_file()
      .extensions({".xlsx", ".xlsm", ".xls"})
      .example(R"({"path": "stock.xlsx", "null": ["#N/A"]})");
}

void XlsxSource::check(const Options& options, Services /*services*/) {
  std::ignore = TableOptions(options);
  std::ignore = TypeOptions(options);
}

std::shared_ptr<void> XlsxSource::list_tables(const Options& /*options*/, Services services,
                                              const TableChoice& choice) {
  std::vector<ListedTable> tables;
  for (const std::string& path : choice.paths()) {
    if (path == "-")
      throw mistake("standard input can be read only once, so only one of its sheets").in_option("tables");
    with_workbook(services, path, [&](Workbook& workbook) {
      for (const Sheet& sheet : workbook.sheets()) {
        if (sheet.part.empty()) continue;
        const bool has_data = workbook.has_data(sheet);
        if (has_data && !sheet.is_visible)
          services.note(fmt::format("{}: the sheet {} is hidden, so only its name chooses it", path,
                                    quote(sheet.name)));
        auto table = std::ranges::find(tables, sheet.name, &ListedTable::name);
        if (table == tables.end())
          table = tables.insert(table, {.name = sheet.name, .option = sheet.name, .is_view = true});
        if (has_data && sheet.is_visible) table->is_view = false;
      }
    });
  }
  choice.choose(tables);
  return nullptr;
}

XlsxSource::XlsxSource(const Options& options, SourceSetup& setup)
    : services_(setup.services()),
      files_(setup.files()),
      notes_(setup),
      table_(options),
      scratch_(services_.scratch()),
      places_(files_.size()) {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    with_workbook(services_, files_[file].path, [&](Workbook& workbook) {
      if (const Sheet* sheet = choose_sheet(options, workbook, file)) read_sheet(workbook, *sheet, file);
    });
  }
  columns_ = survey_.columns(TypeOptions(options), notes_);
  setup.set_schema(columns_.schema);
}

/// Null for a workbook that lacks one of many tables.
const Sheet* XlsxSource::choose_sheet(const Options& options, Workbook& workbook, std::size_t file) {
  const std::vector<Sheet>& sheets = workbook.sheets();
  if (const auto wanted = options.find<std::string>("sheet")) {
    const Sheet* sheet = workbook.find(*wanted);
    if (options.has("tables"))
      return sheet && sheet->name == *wanted && !sheet->part.empty() ? sheet : nullptr;
    if (!sheet)
      throw failure("it has no sheet " + quote(*wanted)).with_hint(suggest(*wanted, sheet_names(workbook)));
    if (sheet->part.empty())
      throw failure("the sheet " + quote(sheet->name) + " is a chart, and has no cells");
    return sheet;
  }
  const auto first = std::ranges::find_if(
      sheets, [](const Sheet& sheet) { return sheet.is_visible && !sheet.part.empty(); });
  if (first == sheets.end())
    throw failure("it has no visible sheet of cells").with_hint(R"(name one in "sheet")");
  std::string others;
  for (const Sheet& sheet : sheets) {
    if (&sheet != &*first && workbook.has_data(sheet))
      others += (others.empty() ? "" : ", ") + quote(sheet.name);
  }
  if (!others.empty()) {
    notes_.add({.cause = "other sheets",
                .text = fmt::format(
                    R"(read the sheet {}, and there is data in {} too; choose with "sheet" or "tables")",
                    quote(first->name), others),
                .file = file});
  }
  return &*first;
}

void XlsxSource::read_sheet(Workbook& workbook, const Sheet& sheet, std::size_t file) {
  constexpr std::size_t block_bytes = std::size_t{256} << 10;
  constexpr std::size_t most_cells = std::size_t{256} << 10;
  const CellContext context = workbook.cell_context();
  XmlPull xml = workbook.open(sheet.part);
  SheetReader reader(xml, context, table_.nulls);
  TableFinder table(reader, table_, notes_, file);
  survey_.begin_sheet(file, table.header());

  const std::uint64_t start = scratch_size_;
  Buffer rows;
  std::size_t count = 0;
  std::size_t width = 1;
  for (SheetRow record; table.next(record);) {
    survey_.see(record);
    record.pack(rows);
    ++count;
    // A chunk has room for the empty cells too.
    if (!record.cells.empty()) width = std::max<std::size_t>(width, record.cells.back().column + 1);
    if (rows.size() < block_bytes && count * width < most_cells) continue;
    put_aside(rows, file);
    count = 0;
    // One shared string may fill any number of cells.
    zip::check_expansion(workbook.length(), scratch_size_ - start);
  }
  put_aside(rows, file);
  places_[file] = survey_.end_sheet();
}

void XlsxSource::put_aside(Buffer& rows, std::size_t file) {
  if (rows.empty()) return;
  scratch_.write(rows.view());
  blocks_.push_back({file, scratch_size_, rows.size()});
  scratch_size_ += rows.size();
  rows.clear();
}

void XlsxSource::start(const Needs& needs) {
  needs_ = needs;
  notes_.start(columns_.schema, needs);
}

std::unique_ptr<Split> XlsxSource::next_split() {
  if (next_block_ == blocks_.size()) return nullptr;
  const Block block = blocks_[next_block_];
  ++next_block_;
  return split_that([this, block](SourceOutput& out) {
    Buffer bytes(block.size);
    scratch_.read_at(block.offset, bytes.data(), block.size);
    emit_records(bytes.view(), files_[block.file].path, places_[block.file], columns_, needs_, out);
  });
}

}  // namespace weir::xlsx
