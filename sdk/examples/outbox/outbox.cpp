// A destination with a transaction of its own. It stages batches where nobody looks, and shows them all at
// once.
//
//     {"destination": "outbox", "folder": "outbox", "column": "title", "batch": {"max_rows": 100}}
#include <filesystem>
#include <fstream>
#include <random>
#include <weir/plugin.hpp>

namespace {

namespace fs = std::filesystem;

class Outbox : public weir::RowDestination {
 public:
  static weir::Description describe() {
    return weir::Description("outbox",
                             "Delivers a text column to a folder.\n"
                             "Each commit adds a numbered folder, with a file of lines for each batch.")
        .option<std::string>("folder", "The folder to deliver to. It must exist.")
        .option<std::string>("column", "The column to deliver.")
        .example(R"({"folder": ".", "column": "title"})")
        .has_effects();
  }

  Outbox(const weir::Options& options, weir::DestinationSetup& setup)
      : folder_(options.get<std::string>("folder")),
        text_(setup.input<weir::Text>(options.get<std::string>("column"))) {
    setup.default_max_size = 1 << 20;
  }

  void open() override {
    if (!fs::is_directory(folder_))
      throw weir::failure("there is no folder " + weir::quote(folder_.string())).in_option("folder");
  }

  void write(const weir::Batch& batch) override {
    std::string lines;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const auto text = batch[i][text_];
      if (text && text->find('\n') == std::string_view::npos) {
        lines.append(*text).push_back('\n');
      } else {
        batch.reject(i, weir::bad_row("the value is null, or has several lines"));
      }
    }
    if (lines.empty()) return;
    if (stage_.empty()) start_stage();
    const fs::path path = stage_ / (std::to_string(++batches_) + ".txt");
    std::ofstream file(path, std::ios::binary);
    file << lines;
    file.close();
    if (!file) throw weir::failure("it can't be written").in_file(path.string());
  }

  void prepare() override {
    for (int number = 1; delivery_.empty() || fs::exists(delivery_); ++number)
      delivery_ = folder_ / std::to_string(number);
  }

  void commit() override {
    if (!stage_.empty()) fs::rename(stage_, delivery_);
    stage_.clear();
  }

  void abort() override {
    if (!stage_.empty()) fs::remove_all(stage_);
    stage_.clear();
  }

 private:
  void start_stage() {
    fs::path stage;
    do stage = folder_ / (".stage-" + std::to_string(std::random_device()()));
    while (!fs::create_directory(stage));
    stage_ = stage;
    batches_ = 0;
  }

  fs::path folder_;
  weir::Input<weir::Text> text_;
  fs::path stage_;  // Empty until there is something to commit.
  fs::path delivery_;
  int batches_ = 0;
};

}  // namespace

WEIR_PLUGIN("outbox", "1.0.0", Outbox)
