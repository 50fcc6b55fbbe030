#include <weir/plugin.hpp>

namespace {

class MySource : public weir::RowSource {
 public:
  static weir::Description describe() {
    return weir::Description("@name@", "Counts from 1.")
        .option<std::int64_t>("count", "How many rows to make.", "10")
        .example(R"({"count": 3})");
  }

  // Opens the input, and declares the columns.
  MySource(const weir::Options& options, weir::SourceSetup& setup)
      : count_(options.get<std::int64_t>("count")),
        number_(setup.add_column<weir::Int>("number")),
        parity_(setup.add_column<weir::Text>("parity")) {
    if (count_ < 0) throw weir::mistake("\"count\" can't be negative").in_option("count");
  }

  // emit() throws weir::Stopped once no more rows are wanted. Let that pass.
  void read(weir::SourceEmitter& out) override {
    for (std::int64_t done = 0; done < count_; ++done) {
      out.emit().set(number_, done + 1).set(parity_, done % 2 == 0 ? "odd" : "even");
    }
  }

 private:
  std::int64_t count_;
  weir::Output<weir::Int> number_;
  weir::Output<weir::Text> parity_;
};

}  // namespace

WEIR_PLUGIN("@name@", "0.1.0", MySource)
