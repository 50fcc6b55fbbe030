#include <weir/plugin.hpp>

namespace {

// A file format. The host adds the options "path" and "mode", compresses, and replaces the file atomically.
// For a database or a service, derive from weir::RowDestination instead: see the guide.
class MyDestination : public weir::RowFormat {
 public:
  static weir::Description describe() {
    return weir::Description("@name@", "Writes a line for each value of a text column.")
        .option<std::string>("column", "The column to write.")
        .example(R"({"path": "titles.txt", "column": "title"})")
        .writes_text()
        .appends();
  }

  MyDestination(const weir::Options& options, weir::DestinationSetup& setup)
      : RowFormat(setup, {.header = "", .separator = "", .footer = ""}),
        text_(setup.input<weir::Text>(options.get<std::string>("column"))) {}

  // Appends the bytes of a row. It runs on many threads at once.
  void encode_row(weir::Row row, std::string& out) const override {
    const auto text = row[text_];
    if (!text) throw weir::bad_row("a null is not a line");
    if (text->find('\n') != std::string_view::npos)
      throw weir::bad_row(weir::quote(*text) + " is not one line");
    out.append(*text).push_back('\n');
  }

 private:
  weir::Input<weir::Text> text_;
};

}  // namespace

WEIR_PLUGIN("@name@", "0.1.0", MyDestination)
