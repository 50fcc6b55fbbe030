// Any bytes as the parts of a workbook: they are read alike in pieces of any size, or refused alike. And any
// text that the destination writes is well formed to another parser, and is read back.
#include <cstdlib>
#include <pugixml.hpp>

#include "xlsx/sheet_reader.hpp"
#include "xlsx/sheet_writer.hpp"

namespace {

using namespace weir;

xlsx::XmlPull xml_of(std::string_view text, std::size_t piece) {
  return xlsx::XmlPull([text, piece](std::span<char> into) mutable {
    const std::size_t count = text.copy(into.data(), std::min(into.size(), piece));
    text.remove_prefix(count);
    return count;
  });
}

/// The cells' texts, or the error.
std::string read_sheet(const std::string& sheet, const xlsx::CellContext& context, std::size_t piece) {
  try {
    xlsx::XmlPull xml = xml_of(sheet, piece);
    xlsx::SheetReader reader(xml, context, {});
    Buffer all;
    for (xlsx::SheetRow row; reader.next(row);) {
      for (const xlsx::Cell& cell : row.cells) row.spell(cell, all);
    }
    if (utf8_prefix(all.view()) != all.size()) std::abort();
    return std::string(all.view());
  } catch (const Error& error) {
    return error.message;
  }
}

void read_other_parts(const std::string& text) {
  const std::string wrapped = "<a>" + text + "</a>";
  try {
    xlsx::XmlPull styles = xml_of(wrapped, 7);
    xlsx::read_formats(styles);
    xlsx::XmlPull strings = xml_of(wrapped, 7);
    xlsx::SharedStrings(strings).at("0");
  } catch (const Error&) {
    return;
  }
}

void check_round_trip(const std::string& text) {
  Buffer escaped;
  xlsx::append_escaped(escaped, text);
  const std::string sheet =
      "<w><sheetData><row><c><is><t>" + std::string(escaped.view()) + "</t></is></c></row></sheetData></w>";
  if (!pugi::xml_document().load_buffer(sheet.data(), sheet.size(), pugi::parse_default, pugi::encoding_utf8))
    std::abort();
  if (read_sheet(sheet, {}, SIZE_MAX) != text) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  const std::string text(reinterpret_cast<const char*>(data) + 2, size - 2);
  // Few inputs are well formed, so most get a frame.
  const std::array<std::pair<const char*, const char*>, 5> frames{{{"", ""},
                                                                   {"<row>", "</row>"},
                                                                   {"<row><c ", "</c></row>"},
                                                                   {"<row><c s='1'><v>", "</v></c></row>"},
                                                                   {"<row><c t='d'><v>", "</v></c></row>"}}};
  const auto [before, after] = frames[data[0] % frames.size()];
  const std::string sheet = std::string("<w><sheetData>") + before + text + after + "</sheetData></w>";
  const xlsx::Format by_choice{static_cast<xlsx::Format::Shows>(data[1] % 6)};
  const xlsx::CellContext context{.formats = {xlsx::Format::of_code(text), by_choice},
                                  .counts_from_1904 = data[0] > 127};
  if (read_sheet(sheet, context, SIZE_MAX) != read_sheet(sheet, context, 1U + data[1] % 16)) std::abort();
  read_other_parts(text);
  if (utf8_prefix(text) == text.size()) check_round_trip(text);
  return 0;
}
