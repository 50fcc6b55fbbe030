// A text format with inferred types: records of `name: value` lines, with a blank line between them. The
// source only cuts them up. The destination writes each value as JSON, as weir does.
//
//     weir copy 'stock/*.stanzas' shop.db -i types.sku=text -o table=stock
#include <weir/plugin.hpp>
#include <weir/text_source.hpp>
#include <weir/values.hpp>

namespace {

class Stanzas : public weir::TextSource {
 public:
  static weir::Description describe() {
    return weir::Description("stanzas", "Reads records of `name: value` lines.")
        .example(R"({"path": "stock.stanzas"})")
        .extensions({".stanzas"});
  }

  Stanzas(const weir::Options& options, weir::SourceSetup& setup) : TextSource(options, setup, cut) {}

 private:
  static bool is_blank(std::string_view line) {
    return line.find_first_not_of(" \t") == std::string_view::npos;
  }

  static void cut(std::string_view first, weir::TextRecord& record) {
    // All its lines are taken before any is refused, so that the next record starts in the right place.
    std::vector<std::string> lines;
    for (std::optional line = first; line && !is_blank(*line); line = record.next_line())
      lines.emplace_back(*line);
    for (const std::string_view line : lines) {
      const std::size_t colon = line.find(": ");
      if (colon == 0 || colon == std::string_view::npos)
        throw weir::bad_row(weir::quote(line) + " is not a name and a value");
      record.set(line.substr(0, colon), line.substr(colon + 2));
    }
  }
};

class StanzaWriter : public weir::RowFormat {
 public:
  static weir::Description describe() {
    return weir::Description("stanzas", "Writes records of `name: value` lines. Nulls are left out.")
        .example(R"({"path": "stock.stanzas"})")
        .extensions({".stanzas"})
        .uses_files()
        .writes_text();
  }

  StanzaWriter(const weir::Options& /*options*/, weir::DestinationSetup& setup)
      : RowFormat(setup, {.header = "", .separator = "\n", .footer = ""}), values_(setup.services()) {
    for (const weir::Field& field : setup.input_schema()) {
      if (field.name.find_first_of(":\r\n") != std::string::npos)
        throw weir::mistake("its name has a colon or a line end").in_column(field.name);
      columns_.emplace_back(field.name, setup.input(field.name));
    }
  }

  void encode_row(weir::Row row, std::string& out) const override {
    const std::size_t start = out.size();
    for (const auto& [name, input] : columns_) {
      if (!row[input].is_null()) out += name + ": " + spelt(row[input]) + "\n";
    }
    if (out.size() == start) throw weir::bad_row("a row of nulls would make no record");
  }

 private:
  std::string spelt(weir::Cell value) const {
    if (value.type().kind() == weir::Kind::Text) {
      const std::string_view text = value.get<weir::Text>();
      if (text.find_first_of("\r\n") != std::string_view::npos)
        throw weir::bad_row(weir::quote(text) + " is not one line");
      return std::string(text);
    }
    // A date, a time and base64 are strings in JSON, with nothing in them that is escaped.
    const std::string json = values_.to_json(value);
    const bool is_quoted = json.starts_with('"') && value.type().kind() != weir::Kind::Json;
    return is_quoted ? json.substr(1, json.size() - 2) : json;
  }

  weir::Values values_;
  std::vector<std::pair<std::string, weir::Input<>>> columns_;
};

}  // namespace

WEIR_PLUGIN("stanzas", "1.0.0", Stanzas, StanzaWriter)
