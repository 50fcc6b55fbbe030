// A plugin written against 1.1, with the optional tables that it added and with what its host lends.
#include <fstream>
#include <map>
#include <weir/file_system.hpp>
#include <weir/gather.hpp>
#include <weir/plugin.hpp>
#include <weir/text_source.hpp>

using namespace weir;

namespace {

Chunk ints(const std::vector<std::optional<std::int64_t>>& values) {
  Builder column(Kind::Int);
  for (const auto& value : values) value ? column.append<Int>(*value) : column.append_null();
  return {values.size(), {column.finish()}};
}

/// Rows and states in one file, which a commit replaces.
struct Book {
  static Book read() {
    Book book;
    std::ifstream in("book");
    for (std::string key, value; std::getline(in, key) && std::getline(in, value);) book.lines[key] = value;
    return book;
  }
  void write() const {
    std::ofstream out("book");
    for (const auto& [key, value] : lines) out << key << '\n' << value << '\n';
  }

  std::uint64_t number(const std::string& key) const {
    return lines.contains(key) ? std::stoull(lines.at(key)) : 0;
  }

  bool change(const StateChange& change) {
    if (number(change.name) != change.from) return false;
    const std::string lead = change.name + "/";
    if (change.clears) std::erase_if(lines, [&](const auto& line) { return line.first.starts_with(lead); });
    lines[change.name] = std::to_string(change.to);
    for (const auto& [key, value] : change.entries) {
      const std::string whole = lead + std::string(key);
      lines[whole] = value;
      if (value.empty()) lines.erase(whole);
    }
    return true;
  }

  std::map<std::string, std::string> lines;
};

struct BookKeeper : StateKeeper {
  std::uint64_t load(const std::string& name, const Visit& visit) override {
    const Book book = Book::read();
    for (const auto& [key, value] : book.lines) {
      if (key.starts_with(name + "/")) visit(key.substr(name.size() + 1), value);
    }
    return book.number(name);
  }
  bool store(const StateChange& change) override {
    Book book = Book::read();
    const bool is_stored = book.change(change);
    book.write();
    return is_stored;
  }
  TextList names() override {
    TextList all;
    for (const auto& line : Book::read().lines) all.push_back(line.first);
    return all;
  }
};

/// It keeps only the count of its rows.
struct BookWriter : RowDestination {
  static Description describe() { return Description("tally_book", "A test.").example("{}").has_effects(); }
  static WriteTarget target(const Options& /*options*/, Services /*services*/) { return {"book", "rows"}; }
  static std::unique_ptr<StateKeeper> state_keeper(const Options& /*options*/, Services /*services*/) {
    return std::make_unique<BookKeeper>();
  }

  BookWriter(const Options& /*options*/, DestinationSetup& /*setup*/) {}

  void open() override { book = Book::read(); }
  void write(const Batch& batch) override {
    book.lines["rows"] = std::to_string(book.number("rows") + batch.size());
  }
  bool store_state(const StateChange& change) override { return book.change(change); }
  void commit() override { book.write(); }

  Book book;
};

struct BookReader : RowSource {
  static Description describe() { return Description("tally_book", "A test.").example("{}"); }
  BookReader(const Options& /*options*/, SourceSetup& setup) : n(setup.add_column<Int>("n")) {}
  void read(SourceEmitter& out) override {
    for (std::uint64_t row = Book::read().number("rows"); row > 0; --row) out.emit().set(n, row);
  }
  Output<Int> n;
};

struct Counter : RowSource {
  static Description describe() {
    return Description("counted", "A test.")
        .optional<std::string>("table", "Which.")
        .example("{}")
        .lists_tables();
  }
  static std::optional<Remembering> remembers(const Options& /*options*/, Services /*services*/) {
    return Remembering{"counter"};
  }
  static std::shared_ptr<void> list_tables(const Options& /*options*/, Services /*services*/,
                                           const TableChoice& choice) {
    std::vector<ListedTable> tables{{"a", "", "a"}, {"b", "", "b"}};
    choice.choose(tables);
    return nullptr;
  }

  Counter(const Options& /*options*/, SourceSetup& setup) : n(setup.add_column<Int>("n")) {
    const std::string state = setup.state();
    done = std::strtoll(state.c_str(), nullptr, 10);
    if (done == 0 && !state.empty()) throw failure("damaged");
  }
  void read(SourceEmitter& out) override {
    for (std::int64_t next = done + 1; next <= 3; ++next) {
      out.emit().set(n, next);
      out.remember(std::to_string(next));
    }
  }

  Output<Int> n;
  std::int64_t done = 0;
};

struct Narrowed : Source, Split {
  static Description describe() { return Description("narrowed", "A test.").example("{}"); }
  Narrowed(const Options& /*options*/, SourceSetup& setup) { setup.add_column<Int>("n"); }

  void narrow_to(const Chunk& bounds) { least = bounds[0].get<Int>(0); }
  std::unique_ptr<Split> next_split() override {
    return std::exchange(is_offered, true) ? nullptr : std::make_unique<Narrowed>(*this);
  }
  void read(SourceOutput& out) override {
    std::vector<std::optional<std::int64_t>> values;
    for (std::int64_t n = 1; n <= 5; ++n) values.push_back(n < least ? std::nullopt : std::optional(n));
    out.emit(ints(values), "", Unit::Record, {});
  }

  std::int64_t least = 0;
  bool is_offered = false;
};

struct AtLeast : Transform {
  static Description describe() {
    return Description("at_least", "A test.")
        .option<std::string>("least", "Of n.")
        .example(R"({"least": "10"})")
        .stateless();
  }
  AtLeast(const Options& options, Setup& setup)
      : schema(setup.input_schema()),
        id(setup.input<Int>("n")),
        least(Values(setup.services()).parse<Int>(options.get<std::string>("least"))) {}

  std::optional<Chunk> input_bounds() const {
    Chunk bounds{2, {}};
    for (const Field& field : schema) bounds.columns.push_back(Column::nulls(field.type, 2));
    bounds.columns[id.index] = ints({least, std::nullopt})[0];
    return bounds;
  }
  Flow process(const Chunk& chunk, TransformOutput& out) override {
    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < chunk.rows; ++row) {
      if (Row(chunk, row)[id] >= least) kept.push_back(row);
    }
    out.emit(take(chunk, kept), kept);
    return Flow::GoOn;
  }

  Schema schema;
  Input<Int> id;
  std::int64_t least;
};

struct Count : GatheringTransform {
  static Description describe() { return Description("row_count", "A test.").example("{}"); }
  Count(const Options& /*options*/, Setup& setup) { setup.set_schema({{"rows", Kind::Int}}); }

  std::optional<Schema> partial_schema() const override { return Schema{{"rows", Kind::Int}}; }
  void reduce(const Chunk& chunk, TransformOutput& out) override {
    out.emit(ints({static_cast<std::int64_t>(chunk.rows)}), {});
  }
  void merge(const Chunk& partial) override { total += partial[0].get<Int>(0); }
  std::unique_ptr<OutputPiece> next_piece() override {
    return std::exchange(is_given, true) ? nullptr : piece_of(ints({total}));
  }

  std::int64_t total = 0;
  bool is_given = false;
};

/// Lines of name=value.
struct Pairs : TextSource {
  static Description describe() { return Description("pairs", "A test.").example(R"({"path": "a"})"); }
  Pairs(const Options& options, SourceSetup& setup)
      : TextSource(options, setup, [](std::string_view line, TextRecord& record) {
          const std::size_t sign = line.find('=');
          record.set(sign == 1 ? line.substr(0, 1) : "line", line.substr(sign + 1));
        }) {}
};

/// The file echo://TEXT/a holds TEXT.
struct Echo : FileSystem {
  static Description describe() { return Description("echo", "A test.").example("{}").schemes({"echo"}); }
  Echo(const Options& /*options*/, Services /*services*/) {}

  static std::string text_of(const std::string& url) { return url.substr(7, url.rfind('/') - 7); }
  std::optional<StoredEntry> stat(const std::string& url) override {
    return StoredEntry{.length = text_of(url).size()};
  }
  void read(const ReadRequest& request, const ByteOutput& out) override {
    out.write(text_of(request.path).substr(request.offset, request.count.value()));
  }
};

}  // namespace

WEIR_PLUGIN("every_table", "1.1", BookWriter, BookReader, Counter, Narrowed, AtLeast, Count, Pairs, Echo)
