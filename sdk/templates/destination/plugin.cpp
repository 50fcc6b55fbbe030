#include <weir/plugin.hpp>

namespace {

// A file format. The host adds the options "path" and "mode", compresses, and replaces the file atomically.
// For a database or a service, derive from weir::RowDestination instead: see the guide.
class MyDestination : public weir::TextFormat {
 public:
  static weir::Description describe() {
    return weir::Description("@name@", "Writes a line for each value of a text column.")
        .option<std::string>("column", "The column to write.")
        .example(R"({"path": "titles.txt", "column": "title"})")
        .uses_files()
        .appends();
  }

  MyDestination(const weir::Options& options, weir::DestinationSetup& setup)
      : TextFormat(setup, {.header = "", .separator = "", .footer = ""}),
        text_(setup.input<weir::Text>(options.get<std::string>("column"))) {}

  // Gives the bytes of each row. It runs on many threads at once.
  weir::Column encode_rows(const weir::Chunk& chunk, weir::BadRows& bad) const override {
    weir::Builder lines(weir::Kind::Binary);
    for (std::size_t i = 0; i < chunk.rows; ++i) {
      const auto text = weir::Row(chunk, i)[text_];
      if (!text || text->find('\n') != std::string_view::npos) {
        bad.reject(i, weir::bad_row(text ? weir::quote(*text) + " is not one line" : "a null is not a line"));
      } else {
        lines.bytes().append(*text);
        lines.bytes().append("\n");
      }
      lines.end_bytes();
    }
    return lines.finish();
  }

 private:
  weir::Input<weir::Text> text_;
};

}  // namespace

WEIR_PLUGIN("@name@", "0.1.0", MyDestination)
