// A transform that turns one row into many.
//
//     g++ -std=c++20 -O2 -shared -fPIC -I sdk/include words.cpp -o ~/.local/share/weir/plugins/words.so
#include <weir/plugin.hpp>

class Words : public weir::RowTransform {
 public:
  static weir::Description describe() {
    return weir::Description("words", "A row for each word of a text column.")
        .option<std::string>("column", "The column to split.")
        .example(R"({"column": "title"})")
        .stateless();
  }

  Words(const weir::Options& options, weir::Setup& setup)
      : text_(setup.input<weir::Text>(options.get<std::string>("column"))),
        word_(setup.add_column<weir::Text>("word")) {}

  void process(weir::Row row, weir::Emitter& out) override {
    constexpr std::string_view spaces = " \t\r\n";
    const std::string_view text = row[text_].value_or("");
    for (auto begin = text.find_first_not_of(spaces); begin != std::string_view::npos;) {
      const auto end = text.find_first_of(spaces, begin);
      out.emit(row).set(word_, text.substr(begin, end - begin));
      begin = text.find_first_not_of(spaces, end);
    }
  }

 private:
  weir::Input<weir::Text> text_;
  weir::Output<weir::Text> word_;
};

WEIR_PLUGIN("words", "1.0.0", Words)
