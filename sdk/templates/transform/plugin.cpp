#include <weir/plugin.hpp>

namespace {

class MyTransform : public weir::RowTransform {
 public:
  static weir::Description describe() {
    return weir::Description("@name@", "Adds the domain of an email address.")
        .option<std::string>("column", "The column of addresses.")
        .option<std::string>("into", "The column to add.", "domain")
        .example(R"({"column": "email"})")
        .stateless();  // Remove this if process() remembers anything of earlier rows.
  }

  // Finds the columns to read, and declares those to add. The input's columns are carried over.
  MyTransform(const weir::Options& options, weir::Setup& setup)
      : address_(setup.input<weir::Text>(options.get<std::string>("column"))),
        domain_(setup.add_column<weir::Text>(options.get<std::string>("into"))) {}

  // Emits any number of rows for one. A column that isn't set is null.
  void process(weir::Row row, weir::Emitter& out) override {
    std::optional<std::string_view> domain;
    if (const auto address = row[address_]) {
      const auto at = address->rfind('@');
      if (at == std::string_view::npos) throw weir::bad_row(weir::quote(*address) + " has no @");
      domain = address->substr(at + 1);
    }
    out.emit(row).set(domain_, domain);
  }

 private:
  weir::Input<weir::Text> address_;
  weir::Output<weir::Text> domain_;
};

}  // namespace

WEIR_PLUGIN("@name@", "0.1.0", MyTransform)
