#include "xlsx/chunk_maker.hpp"

#include <fmt/core.h>

#include <bit>
#include <map>
#include <weir/builder.hpp>
#include <weir/take.hpp>

#include "convert/convert.hpp"
#include "text/time_text.hpp"
#include "text/value_text.hpp"

namespace weir::xlsx {
namespace {

/// The survey has made sure that the builder's type holds the cell, unless that is empty text.
void append_cell(Builder& out, const SheetRow& row, const Cell& cell) {
  const bool is_empty_text = cell.kind == CellKind::Text && cell.text_size == 0;
  if (is_empty_text && out.type() != Type(Kind::Text)) return;
  switch (out.type().kind()) {
    case Kind::Int:
      out.append<Int>(cell.value);
      break;
    case Kind::Float:
      out.append<Float>(cell.kind == CellKind::Int ? static_cast<double>(cell.value)
                                                   : std::bit_cast<double>(cell.value));
      break;
    case Kind::Bool:
      out.append<Bool>(cell.value != 0);
      break;
    case Kind::Date:
      out.append<Date>(static_cast<std::int32_t>(cell.value));
      break;
    case Kind::Timestamp:
    case Kind::TimestampTz:
      out.append<Timestamp>(cell.kind == CellKind::Date ? cell.value * micros_per_day : cell.value);
      break;
    default:
      row.spell(cell, out.bytes());
      out.end_bytes();
  }
}

class ChunkMaker {
 public:
  ChunkMaker(const Places& places, const Survey::Columns& columns, const Needs& needs)
      : places_(places), columns_(columns), needs_(needs), builders_(columns.schema.size()) {}

  void add(const SheetRow& row, std::string_view packed) {
    for (const Cell& cell : row.cells) add_cell(row, cell);
    numbers_.push_back(row.number);
    packed_.push_back(packed);
  }

  void emit(const std::string& file, SourceOutput& out) {
    const Chunk chunk = finish();
    std::vector<std::uint32_t> good;
    std::vector<std::uint64_t> lines;
    for (std::uint32_t row = 0; row < chunk.rows; ++row) {
      if (const auto fault = faults_.find(row); fault != faults_.end()) {
        out.reject(good.size(), Unit::Line, std::move(fault->second).in_file(file, numbers_[row]),
                   shown(row));
      } else {
        good.push_back(row);
        lines.push_back(numbers_[row]);
      }
    }
    out.emit(faults_.empty() ? chunk : take(chunk, good), file, Unit::Line, lines);
  }

 private:
  void add_cell(const SheetRow& row, const Cell& cell) {
    const std::size_t place = places_[cell.column];
    const Field& field = columns_.schema[place];
    if (needs_[place].use == Use::None) return;
    if (cell.kind == CellKind::Fault) {
      const std::string_view why = row.text_of(cell);
      const bool is_error = why.starts_with("has the error");
      blame(numbers_.size(), place,
            bad_row(fmt::format("the cell {} {}", cell_name(cell.column, row.number), why))
                .with_hint(
                    is_error ? R"(to read it as null, list it in "null")"
                             : "open the workbook in a spreadsheet program, look at the cell, and save it"));
      return;
    }
    const bool is_declared = columns_.is_declared[place];
    const bool is_empty_text = cell.kind == CellKind::Text && cell.text_size == 0;
    if (is_declared && is_empty_text && field.type.kind() != Kind::Text) return;
    // A declared type is reached by way of text, with the rules and the words of any other cast.
    std::optional<Builder>& builder = builders_[place];
    if (!builder) builder.emplace(is_declared ? Type(Kind::Text) : field.type);
    builder->pad_to(numbers_.size());
    append_cell(*builder, row, cell);
  }

  void blame(std::size_t row, std::size_t place, Error why) {
    if (needs_[place].use == Use::Used)
      faults_.try_emplace(row, std::move(why).in_column(columns_.schema[place].name));
  }

  Chunk finish() {
    Chunk chunk{numbers_.size(), {}};
    for (std::size_t place = 0; place < builders_.size(); ++place) {
      const Type& type = columns_.schema[place].type;
      std::optional<Builder>& builder = builders_[place];
      if (builder) builder->pad_to(chunk.rows);
      Column column = builder ? builder->finish() : Column::nulls(type, chunk.rows);
      chunk.columns.push_back(column.type() == type ? std::move(column) : cast(column, place));
    }
    return chunk;
  }

  Column cast(const Column& texts, std::size_t place) {
    std::vector<Misfit> misfits;
    Column column = convert(texts, columns_.schema[place].type, misfits);
    // Columns left of the table have the place 0 too, so the last one counts.
    const auto in_sheet = static_cast<std::uint32_t>(
        places_.rend() - std::ranges::find(places_.rbegin(), places_.rend(), place) - 1);
    for (const Misfit& misfit : misfits) {
      const std::string cell = cell_name(in_sheet, numbers_[misfit.row]);
      blame(misfit.row, place, bad_row(fmt::format("the cell {}: {}", cell, misfit.why)));
    }
    return column;
  }

  /// For the rejects: a JSON object of the row's filled cells, as text.
  std::string shown(std::size_t index) const {
    SheetRow row;
    std::string_view packed = packed_[index];
    row.unpack(packed);
    std::string members;
    for (const Cell& cell : row.cells) {
      Buffer text;
      row.spell(cell, text);
      members +=
          fmt::format("{}{}:{}", members.empty() ? "" : ",",
                      json_string(columns_.schema[places_[cell.column]].name), json_string(text.view()));
    }
    return "{" + members + "}";
  }

  const Places& places_;
  const Survey::Columns& columns_;
  const Needs& needs_;
  std::vector<std::optional<Builder>> builders_;
  std::vector<std::uint32_t> numbers_;
  std::vector<std::string_view> packed_;
  std::map<std::size_t, Error> faults_;  // The first of each bad row.
};

}  // namespace

void emit_records(std::string_view bytes, const std::string& file, const Places& places,
                  const Survey::Columns& columns, const Needs& needs, SourceOutput& out) {
  ChunkMaker maker(places, columns, needs);
  SheetRow row;
  while (!bytes.empty()) {
    const std::string_view packed = bytes;
    row.unpack(bytes);
    maker.add(row, packed);
  }
  maker.emit(file, out);
}

}  // namespace weir::xlsx
