// A plugin of SDK 1.0 with a component for each way to write one.
#include <weir/lines.hpp>
#include <weir/plugin.hpp>
#include <weir/to_text.hpp>

namespace {

class Lines : public weir::RowSource {
 public:
  static weir::Description describe() {
    return weir::Description("lines", "A row for each line.")
        .uses_files()
        .reads_text()
        .extensions({".lines"})
        .shards_by_file();
  }
  Lines(const weir::Options& /*options*/, weir::SourceSetup& setup)
      : services_(setup.services()), files_(setup.files()), line_(setup.add_column<weir::Text>("line")) {}

  void read(weir::SourceEmitter& out) override {
    for (const auto& file : files_) {
      weir::read_lines(services_, file.path, out, [&](std::string_view line) {
        if (line.empty()) throw weir::bad_row("it is empty");
        out.emit().set(line_, line);
      });
    }
  }

 private:
  weir::Services services_;
  std::vector<weir::InputFile> files_;
  weir::Output<weir::Text> line_;
};

class Days : public weir::Source {
 public:
  static weir::Description describe() {
    return weir::Description("days", "A split for each day.")
        .option<std::int64_t>("count", "How many.")
        .option<std::string>("tag", "Its tag.", "a")
        .choices({"a", "b"})
        .optional<weir::Map<std::string>>("unused", "Nothing.")
        .secret()
        .example(R"({"count": 3})");
  }
  static void check(const weir::Options& options, weir::Services /*services*/) {
    if (options.find<weir::Map<std::string>>("unused"))
      throw weir::mistake("no").in_option("unused").with_hint("omit it");
  }
  Days(const weir::Options& options, weir::SourceSetup& setup)
      : count_(options.get<std::int64_t>("count")), tag_(options.get<std::string>("tag")) {
    setup.add_column<weir::Date>("day");
    setup.add_column<weir::Decimal>("price", weir::Type::decimal(9, 2));
    setup.add_column("tags", weir::Type::parse("list<text>"));
  }

  std::unique_ptr<weir::Split> next_split() override {
    return next_ < count_ ? std::make_unique<Day>(next_++, tag_) : nullptr;
  }

 private:
  struct Day : weir::Split {
    Day(std::int32_t number_, std::string tag_) : number(number_), tag(std::move(tag_)) {}
    void read(weir::SourceOutput& out) override {
      weir::Builder day(weir::Kind::Date);
      weir::Builder price(weir::Type::decimal(9, 2));
      weir::Builder tags(weir::Type::list(weir::Kind::Text));
      day.append<weir::Date>(number);
      price.append<weir::Decimal>(weir::Int128{number} * 100 + 99);
      tags.elements().append<weir::Text>(tag);
      tags.end_list();
      out.emit({1, {day.finish(), price.finish(), tags.finish()}}, "", weir::Unit::Record, {});
    }
    std::int32_t number;
    std::string tag;
  };

  std::int64_t count_;
  std::string tag_;
  std::int32_t next_ = 0;
};

class First : public weir::Transform {
 public:
  static weir::Description describe() {
    return weir::Description("first", "The first rows.").option<std::int64_t>("rows", "How many.").limits();
  }
  First(const weir::Options& options, weir::Setup& /*setup*/) : left_(options.get<std::int64_t>("rows")) {}

  weir::Flow process(const weir::Chunk& chunk, weir::TransformOutput& out) override {
    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < chunk.rows && left_ > 0; ++row, --left_) kept.push_back(row);
    out.emit(weir::take(chunk, kept), kept);
    return left_ > 0 ? weir::Flow::GoOn : weir::Flow::Enough;
  }

 private:
  std::int64_t left_;
};

class Letters : public weir::RowTransform {
 public:
  static weir::Description describe() {
    return weir::Description("letters", "A row for each letter, and their count.")
        .option<weir::List<std::string>>("columns", "The first is split.");
  }
  Letters(const weir::Options& options, weir::Setup& setup)
      : line_(setup.input<weir::Text>(options.get<weir::List<std::string>>("columns").at(0))),
        letter_(setup.add_column<weir::Text>("letter")),
        totals_(setup.add_output("count")) {
    setup.set_schema({}, totals_);
    total_ = setup.add_column<weir::Int>("count", weir::Kind::Int, totals_);
  }

  void process(weir::Row row, weir::Emitter& out) override {
    const std::string_view line = row[line_].value_or("");
    if (line.starts_with('#')) throw weir::bad_row("it is a comment");
    for (std::size_t at = 0; at < line.size(); ++at, ++count_) out.emit(row).set(letter_, line.substr(at, 1));
  }
  void finish(weir::Emitter& out) override { out.emit(totals_).set(total_, count_); }

 private:
  weir::Input<weir::Text> line_;
  weir::Output<weir::Text> letter_;
  weir::Outlet totals_;
  weir::Output<weir::Int> total_;
  std::int64_t count_ = 0;
};

class Bracketed : public weir::TextFormat {
 public:
  static weir::Description describe() { return weir::Description("bracketed", "[a,b].").uses_files(); }
  Bracketed(const weir::Options& /*options*/, weir::DestinationSetup& setup)
      : TextFormat(setup, {.header = "[", .separator = ",", .footer = "]"}), letter_(setup.input("letter")) {}

  weir::Column encode_rows(const weir::Chunk& chunk, weir::BadRows& /*bad*/) const override {
    weir::Builder bytes(weir::Kind::Binary);
    for (std::size_t row = 0; row < chunk.rows; ++row) {
      const weir::Cell cell = weir::Row(chunk, row)[letter_];
      bytes.bytes().append(",");
      if (!cell.is_null()) bytes.bytes().append(cell.get<weir::Text>());
      bytes.end_bytes();
    }
    return bytes.finish();
  }

 private:
  weir::Input<weir::Any> letter_;
};

class Dates : public weir::RowFormat {
 public:
  static weir::Description describe() { return weir::Description("dates", "a;b.").uses_files(); }
  Dates(const weir::Options& /*options*/, weir::DestinationSetup& setup)
      : RowFormat(setup, {.separator = ";"}), day_(setup.input("day")) {}
  void encode_row(weir::Row row, std::string& out) const override { out += weir::to_text(row[day_]); }

 private:
  weir::Input<> day_;
};

class Totals : public weir::RowDestination {
 public:
  static weir::Description describe() { return weir::Description("totals", "Logs a sum.").has_effects(); }
  Totals(const weir::Options& /*options*/, weir::DestinationSetup& setup)
      : services_(setup.services()), count_(setup.input<weir::Int>("count")) {
    setup.store = "totals";
  }

  void open() override {
    sum_ = &services_.share<std::int64_t>("every_class.sum/1", "",
                                          [] { return std::make_unique<std::int64_t>(); });
  }
  void write(const weir::Batch& batch) override {
    services_.stop_if_cancelled();
    for (const weir::Row row : batch) *sum_ += row[count_].value_or(0);
  }
  void commit() override { services_.note("committed " + std::to_string(*sum_)); }
  void abort() override { services_.warn("aborted"); }

 private:
  weir::Services services_;
  weir::Input<weir::Int> count_;
  std::int64_t* sum_ = nullptr;
};

class Greet : public weir::Action {
 public:
  static weir::Description describe() { return {"greet", "Logs the parameter `greeting`."}; }
  Greet(const weir::Options& /*options*/, weir::Services services) : services_(services) {}
  void run() override { services_.note(services_.params().get<std::string>("greeting")); }

 private:
  weir::Services services_;
};

}  // namespace

WEIR_PLUGIN("every_class", "1.0", Lines, Days, First, Letters, Bracketed, Dates, Totals, Greet)
