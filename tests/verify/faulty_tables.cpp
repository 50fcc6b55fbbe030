// Components with the optional tables. They keep the contract, except for the one fault that FAULT names.
#include <filesystem>
#include <fstream>
#include <map>
#include <weir/gather.hpp>
#include <weir/plugin.hpp>
#include <weir/to_text.hpp>

using namespace weir;

namespace {

bool fault(std::string_view name) {
  const char* found = std::getenv("FAULT");
  return found && name == found;
}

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

  bool change(const StateChange& change, bool heeds_revision) {
    if (heeds_revision && number(change.name) != change.from) return false;
    const std::string lead = change.name + "/";
    if (change.clears) std::erase_if(lines, [&](const auto& line) { return line.first.starts_with(lead); });
    lines[change.name] = std::to_string(change.to);
    for (const auto& [key, value] : change.entries) {
      const std::string whole = lead + (fault("folds_keys") && key == "KEY" ? "key" : std::string(key));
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
    const bool is_stored = book.change(change, true);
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
  static Description describe() { return Description("book", "A test.").example("{}").has_effects(); }
  static WriteTarget target(const Options& /*options*/, Services /*services*/) { return {"book", "rows"}; }
  static std::unique_ptr<StateKeeper> state_keeper(const Options& /*options*/, Services /*services*/) {
    return std::make_unique<BookKeeper>();
  }

  BookWriter(const Options& /*options*/, DestinationSetup& /*setup*/) {}

  void open() override { book = Book::read(); }
  void write(const Batch& batch) override {
    book.lines["rows"] = std::to_string(book.number("rows") + batch.size());
  }
  bool store_state(const StateChange& change) override {
    if (fault("stores_at_once")) BookKeeper().store(change);
    if (fault("rows_before_state") && has_committed) book.write();
    return book.change(change, !fault("ignores_revision"));
  }
  void commit() override {
    book.write();
    has_committed = true;
  }

  Book book;
  bool has_committed = false;
};

struct BookReader : RowSource {
  static Description describe() { return Description("book", "A test.").example("{}"); }
  BookReader(const Options& /*options*/, SourceSetup& setup) : n(setup.add_column<Int>("n")) {}
  void read(SourceEmitter& out) override {
    for (std::uint64_t row = Book::read().number("rows"); row > 0; --row) out.emit().set(n, row);
  }
  Output<Int> n;
};

struct Counter : RowSource {
  static Description describe() {
    return Description("counter", "A test.")
        .optional<std::string>("table", "Which.")
        .example("{}")
        .lists_tables();
  }
  static std::optional<Remembering> remembers(const Options& /*options*/, Services /*services*/) {
    return Remembering{"counter"};
  }
  static std::shared_ptr<void> list_tables(const Options& /*options*/, Services /*services*/,
                                           const TableChoice& choice) {
    std::vector<ListedTable> tables{
        {"a", "", "a"}, {fault("twin_tables") ? "a" : "b", "", fault("lists_the_unreadable") ? "c" : "b"}};
    choice.choose(tables);
    return nullptr;
  }

  Counter(const Options& options, SourceSetup& setup) : n(setup.add_column<Int>("n")) {
    if (options.find<std::string>("table") == "c") throw failure("no such table");
    const std::string state = setup.state();
    done = std::strtoll(state.c_str(), nullptr, 10);
    if (done == 0 && !state.empty() && !fault("takes_any_state")) throw failure("damaged");
    if (done > 0 && fault("repeats_a_row")) --done;
    if (done > 0 && fault("skips_a_row")) ++done;
  }
  void read(SourceEmitter& out) override {
    for (std::int64_t next = done + 1; next <= 5; ++next) {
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

  void narrow_to(const Chunk& bounds) {
    least = bounds[0].get<Int>(0) + (fault("excludes_the_limit") ? 1 : 0);
  }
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

struct Large : Transform {
  static Description describe() { return Description("large", "A test.").example("{}").stateless(); }
  Large(const Options& /*options*/, Setup& setup)
      : schema(setup.input_schema()), id(setup.input<Int>("id")) {}

  std::optional<Chunk> input_bounds() const {
    Chunk bounds{2, {}};
    for (const Field& field : schema) bounds.columns.push_back(Column::nulls(field.type, 2));
    bounds.columns[id.index] = ints({fault("overstates_bounds") ? 20 : 10, std::nullopt})[0];
    return bounds;
  }
  Flow process(const Chunk& chunk, TransformOutput& out) override {
    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < chunk.rows; ++row) {
      if (Row(chunk, row)[id] >= 10) kept.push_back(row);
    }
    out.emit(take(chunk, kept), kept);
    return Flow::GoOn;
  }

  Schema schema;
  Input<Int> id;
};

struct Count : GatheringTransform {
  static Description describe() { return Description("count", "A test.").example("{}"); }
  Count(const Options& /*options*/, Setup& setup) { setup.set_schema({{"rows", Kind::Int}}); }

  std::optional<Schema> partial_schema() const override { return Schema{{"rows", Kind::Int}}; }
  void reduce(const Chunk& chunk, TransformOutput& out) override {
    const auto rows = static_cast<std::int64_t>(chunk.rows);
    if (fault("counts_in_reduce")) total += rows;
    if (!fault("counts_in_reduce")) out.emit(ints({rows}), {});
  }
  void merge(const Chunk& partial) override { total += partial[0].get<Int>(0); }
  std::unique_ptr<OutputPiece> next_piece() override {
    return std::exchange(is_given, true) ? nullptr : piece_of(ints({total}));
  }

  std::int64_t total = 0;
  bool is_given = false;
};

struct Flat : RowFormat {
  static Description describe() {
    return Description("flat", "A test.").example(R"({"path": "a"})").uses_files();
  }
  Flat(const Options& /*options*/, DestinationSetup& setup) : RowFormat(setup, {"", "", ""}) {
    for (const Field& field : setup.input_schema()) {
      const bool takes_structs = fault("fails_on_structs") || fault("rejects_structs");
      if (field.type.kind() == Kind::Struct && !takes_structs)
        throw mistake("it is a struct").in_column(field.name);
      columns.push_back(setup.input(field.name));
    }
  }
  void encode_row(Row row, std::string& out) const override {
    for (const Input<>& column : columns) {
      if (column.type.kind() != Kind::Struct) continue;
      throw fault("rejects_structs") ? bad_row("a struct") : failure("a struct");
    }
    out += row[columns.front()].is_null() ? "null\n" : "a row\n";
  }
  std::vector<Input<>> columns;
};

}  // namespace

WEIR_PLUGIN("faulty_tables", "1.0", BookWriter, BookReader, Counter, Narrowed, Large, Count, Flat)
