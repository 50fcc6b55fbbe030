// A stranger's components that take part in shards, and that stop a process at a chosen point.
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>
#include <weir/plugin.hpp>

namespace {

namespace fs = std::filesystem;

class Lines : public weir::RowSource {
 public:
  static weir::Description describe() {
    return weir::Description("lines", "A row for each line.")
        .option<bool>("named", "Names the column after the first file, which is not fit for shards.", "false")
        .uses_files()
        .shards_by_file();
  }

  Lines(const weir::Options& options, weir::SourceSetup& setup)
      : files_(setup.files()),
        text_(setup.add_column<weir::Text>(options.get<bool>("named") ? files_.front().path : "text")) {}

  void read(weir::SourceEmitter& out) override {
    for (const auto& file : files_) {
      std::ifstream in(file.path);
      std::uint64_t number = 0;
      for (std::string line; std::getline(in, line);) {
        out.at(file.path, ++number);
        out.emit().set(text_, line);
      }
    }
  }

 private:
  std::vector<weir::InputFile> files_;
  weir::Output<weir::Text> text_;
};

class Gate : public weir::RowTransform {
 public:
  static weir::Description describe() {
    return weir::Description(
               "gate", "While there is a folder `gate`, waits at one id, and leaves its process ids there.")
        .option<std::int64_t>("at", "The id.")
        .stateless();
  }

  Gate(const weir::Options& options, weir::Setup& setup)
      : at_(options.get<std::int64_t>("at")), id_(setup.input<weir::Int>("id")) {}

  void process(weir::Row row, weir::Emitter& out) override {
    if (row[id_] == at_ && fs::exists("gate")) {
      std::ofstream("gate/" + std::to_string(getpid()) + "-" + std::to_string(getppid())).close();
      while (fs::exists("gate")) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    out.emit(row);
  }

 private:
  std::int64_t at_;
  weir::Input<weir::Int> id_;
};

/// Its store is the file `ledger`, with a line for each commit: the plan, the step and the count of rows.
class Ledger : public weir::RowDestination {
 public:
  static weir::Description describe() { return weir::Description("ledger", "Counts rows.").shards(); }

  Ledger(const weir::Options& /*options*/, weir::DestinationSetup& /*setup*/) {}

  bool record(const std::string& plan, const std::string& step) override {
    entry_ = plan + " " + step + " ";
    std::ifstream in("ledger");
    for (std::string line; std::getline(in, line);) {
      if (line.starts_with(entry_)) return true;
    }
    return false;
  }
  void write(const weir::Batch& batch) override { rows_ += batch.size(); }
  void commit() override { std::ofstream("ledger", std::ios::app) << entry_ << rows_ << '\n'; }

 private:
  std::string entry_;
  std::size_t rows_ = 0;
};

/// Databases commit before files, so there is one of each kind.
template <bool is_file>
class Trap : public weir::RowDestination {
 public:
  static weir::Description describe() {
    weir::Description description(is_file ? "file_trap" : "trap", "Kills its process as it commits, once.");
    description.option<std::string>("when", "A file that sets it off, and that it then removes.");
    return is_file ? description.uses_files() : description.shards();
  }

  Trap(const weir::Options& options, weir::DestinationSetup& /*setup*/)
      : when_(options.get<std::string>("when")) {}

  bool record(const std::string& /*plan*/, const std::string& /*step*/) override { return false; }
  void write(const weir::Batch& /*batch*/) override {}
  void commit() override {
    if (fs::remove(when_)) std::raise(SIGKILL);
  }

 private:
  std::string when_;
};

}  // namespace

WEIR_PLUGIN("probes", "1.0.0", Lines, Gate, Ledger, Trap<false>, Trap<true>)
