#include "csv/findings.hpp"

#include "inference/reader_bytes.hpp"

namespace weir::csv {
namespace {

std::string pack_layout(const FileLayout& layout) {
  const auto& [delimiter, quote, spaced, ragged] = layout.preamble.dialect;
  Packer out;
  out.byte(delimiter).number(quote.has_value()).byte(quote.value_or(0)).number(spaced).number(ragged);
  out.number(layout.preamble.header_line).number(layout.columns.size());
  for (std::size_t field = 0; field < layout.columns.size(); ++field)
    out.text(layout.preamble.names[field]).number(layout.columns[field]);
  return std::string(out.view());
}

FileLayout unpack_layout(Unpacker in, const std::string& path, std::size_t columns) {
  FileLayout layout{path};
  auto& [delimiter, quote, spaced, ragged] = layout.preamble.dialect;
  delimiter = in.byte();
  const bool is_quoted = in.number<bool>();
  quote = in.byte();
  if (!is_quoted) quote.reset();
  spaced = in.number<bool>();
  ragged = in.number<bool>();
  layout.preamble.header_line = in.number();
  for (std::size_t left = in.count(); left > 0; --left) {
    layout.preamble.names.emplace_back(in.text());
    layout.columns.push_back(in.index(columns));
  }
  return layout;
}

// What stands for a file's layout. Most of many files are like the one before.
enum class Entry : std::uint8_t { None, AsBefore, Own };

}  // namespace

std::string pack_findings(std::span<const TypedColumn> columns, const FileLayouts& layouts) {
  Packer out;
  for (const auto& column : columns) {
    for (const bool comma_delimited : {false, true}) pack_reader(out, column.reader({0, comma_delimited}));
  }
  std::string last;
  for (const auto& layout : layouts) {
    if (!layout) {
      out.number(Entry::None);
    } else if (std::string own = pack_layout(*layout); own == last) {
      out.number(Entry::AsBefore);
    } else {
      last = std::move(own);
      out.number(Entry::Own).text(last);
    }
  }
  return std::string(out.view());
}

std::vector<TypedColumn> unpack_findings(const Share& share, std::span<const InputFile> files,
                                         FileLayouts& layouts) {
  Unpacker in(share.findings);
  std::vector<TypedColumn> columns;
  columns.reserve(share.schema.size());
  for (const auto& [name, type] : share.schema)
    columns.emplace_back(std::array{unpack_reader(in, name, type), unpack_reader(in, name, type)});
  std::string_view last;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const auto entry = in.number<Entry>();
    if (entry == Entry::Own) last = in.text();
    if (entry != Entry::None) layouts[file] = unpack_layout(Unpacker(last), files[file].path, columns.size());
  }
  return columns;
}

}  // namespace weir::csv
