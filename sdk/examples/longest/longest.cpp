// A partial aggregate. Each thread finds the longest text of its own chunks, and one object compares those.
//
//     {"transform": "longest", "column": "title"}
#include <weir/gather.hpp>
#include <weir/plugin.hpp>

namespace {

class Longest : public weir::GatheringTransform {
 public:
  static weir::Description describe() {
    return weir::Description("longest",
                             "One row: the longest value of a text column, and its count of values.")
        .option<std::string>("column", "The column to look at.")
        .example(R"({"column": "title"})");
  }

  Longest(const weir::Options& options, weir::Setup& setup)
      : text_(setup.input<weir::Text>(options.get<std::string>("column"))) {
    setup.set_schema(Summary::schema());
  }

  std::optional<weir::Schema> partial_schema() const override { return Summary::schema(); }

  void reduce(const weir::Chunk& chunk, weir::TransformOutput& out) override {
    Summary summary;
    for (std::size_t row = 0; row < chunk.rows; ++row) {
      if (const auto text = weir::Row(chunk, row)[text_]) summary.add(*text, 1);
    }
    if (summary.count > 0) out.emit(summary.as_row(), {});
  }

  void merge(const weir::Chunk& partial) override {
    for (std::size_t row = 0; row < partial.rows; ++row)
      all_.add(partial[0].get<weir::Text>(row), partial[1].get<weir::Int>(row));
  }

  std::unique_ptr<weir::OutputPiece> next_piece() override {
    if (std::exchange(is_given_, true)) return nullptr;
    return weir::piece_of(all_.as_row());
  }

 private:
  struct Summary {
    static weir::Schema schema() { return {{"longest", weir::Kind::Text}, {"count", weir::Kind::Int}}; }

    // Of equals the first wins. Merges come in order, so where the chunks were cut makes no difference.
    void add(std::string_view text, std::int64_t values) {
      if (text.size() > longest.size()) longest = text;
      count += values;
    }

    weir::Chunk as_row() const {
      weir::Builder texts(weir::Kind::Text);
      if (count > 0) texts.append<weir::Text>(longest);
      texts.pad_to(1);
      weir::Builder counts(weir::Kind::Int);
      counts.append<weir::Int>(count);
      return {1, {texts.finish(), counts.finish()}};
    }

    std::string longest;
    std::int64_t count = 0;
  };

  weir::Input<weir::Text> text_;
  Summary all_;
  bool is_given_ = false;
};

}  // namespace

WEIR_PLUGIN("longest", "1.0.0", Longest)
