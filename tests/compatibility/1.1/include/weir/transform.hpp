// Transforms, a chunk at a time. row_transform.hpp is the easier way.
#pragma once

#include <weir/abi/transform.h>

#include <numeric>
#include <weir/arrow.hpp>
#include <weir/facts.hpp>
#include <weir/fields.hpp>
#include <weir/need.hpp>
#include <weir/services.hpp>
#include <weir/take.hpp>

namespace weir {

/// One of a transform's outputs. The default is the first, which is the main one unless that is removed.
struct Outlet {
  std::size_t index = 0;
};

struct SideInput {
  std::string name;
  Schema schema;
};

namespace detail {

/// What a Setup has been told.
struct Declared {
  /// An output. Each of its columns is carried over from the input or made by the transform.
  struct Shape {
    std::string name;
    Schema schema;
    std::vector<std::optional<std::size_t>> carried;  // For each column: its index in the input, if any.
    std::vector<std::size_t> made;                    // For each Output<T>: its index in `schema`.
    TableFacts facts;
  };

  std::vector<Shape> shapes;
  std::vector<bool> reads;  // For each column of the input.
  bool takes_sides = false;
};

}  // namespace detail

/// What a transform's constructor is given, and where it declares its outputs. It starts with one, the main
/// output, and every output starts with the input's columns.
class Setup {
 public:
  WEIR_APART Setup(Services services, Schema input, std::vector<SideInput> sides)
      : services_(services), input_(std::move(input)), sides_(std::move(sides)) {
    declared_.reads.resize(input_.size());
    add_output("");
  }

  Services services() const { return services_; }
  const Schema& input_schema() const { return input_; }

  /// The step's `with`. A transform that never asks takes none.
  const std::vector<SideInput>& side_inputs() {
    declared_.takes_sides = true;
    return sides_;
  }

  /// Finds a column to read, and checks its type.
  template <class T = Any>
  Input<T> input(std::string_view name) {
    auto found = detail::find_input<T>(input_, name);
    declared_.reads[found.index] = true;
    return found;
  }

  /// Adds a column to an output, in place of the input's column of exactly that name if there is one.
  template <class T = Any>
  Output<T> add_column(std::string name, Type type = detail::type_of<T>(), Outlet outlet = {}) {
    detail::check_handle<T>(type);
    return {add_field(std::move(name), std::move(type), outlet), outlet.index};
  }
  template <class T>
  Output<T> add_column(std::string name, Outlet outlet) {
    return add_column<T>(std::move(name), detail::type_of<T>(), outlet);
  }

  /// Gives an output exactly these columns, none carried over. Output<T>{i, outlet.index} is then column i.
  WEIR_APART void set_schema(Schema schema, Outlet outlet = {}) {
    Shape& shape = declared_.shapes[outlet.index];
    shape.carried.assign(schema.size(), std::nullopt);
    shape.made.resize(schema.size());
    std::iota(shape.made.begin(), shape.made.end(), std::size_t{0});
    shape.schema = std::move(schema);
  }

  /// Adds an output that other steps read as `id.name`.
  WEIR_APART Outlet add_output(std::string name) {
    Shape shape{std::move(name), input_, {}, {}, {}};
    for (std::size_t i = 0; i < input_.size(); ++i) shape.carried.emplace_back(i);
    declared_.shapes.push_back(std::move(shape));
    return {declared_.shapes.size() - 1};
  }

  /// Gives an output its keys, in place of those that the host would carry over from the input.
  void set_facts(TableFacts facts, Outlet outlet = {}) {
    declared_.shapes[outlet.index].facts = std::move(facts);
  }

  /// For a transform with named outputs only. Call it before adding them.
  void remove_main_output() { declared_.shapes.clear(); }

 private:
  using Shape = detail::Declared::Shape;
  friend const detail::Declared& declared_in(const Setup& setup) { return setup.declared_; }

  /// Gives the index for an Output<T>.
  WEIR_APART std::size_t add_field(std::string name, Type type, Outlet outlet) {
    Shape& shape = declared_.shapes[outlet.index];
    std::size_t at = 0;
    while (at < shape.schema.size() && shape.schema[at].name != name) ++at;
    if (at == shape.schema.size()) {
      shape.schema.emplace_back();
      shape.carried.emplace_back();
    } else if (!shape.carried[at]) {
      throw mistake("the column " + quote(name) + " is added twice");
    }
    shape.schema[at] = {std::move(name), std::move(type)};
    shape.carried[at].reset();
    shape.made.push_back(at);
    return shape.made.size() - 1;
  }

  Services services_;
  Schema input_;
  std::vector<SideInput> sides_;
  detail::Declared declared_;
};

/// Where a transform's chunks go. Its functions throw Stopped once no more are wanted.
class TransformOutput {
 public:
  /// Each chunk's types are checked against its output's entry in `schemas`, if it has one.
  explicit TransformOutput(const weir_transform_output& output, std::span<const Schema> schemas = {})
      : output_(&output), schemas_(schemas) {}

  /// `parents` has for each row the row of the input chunk that it came from, never decreasing; or it is
  /// empty, and the rows have no origin.
  WEIR_APART void emit(const Chunk& chunk, Rows parents, Outlet outlet = {}) {
    if (chunk.rows == 0) return;
    if (!parents.empty() && parents.size() != chunk.rows) throw bug("a chunk needs a parent for each row");
    if (outlet.index < schemas_.size()) detail::check_types(chunk, schemas_[outlet.index]);
    auto array = export_chunk(chunk);
    detail::go_on(
        output_->emit(output_, outlet.index, array.get(), parents.empty() ? nullptr : parents.data()));
  }

  /// Emits a chunk whose rows are those of the input chunk, one for one, from its first.
  WEIR_APART void emit_aligned(const Chunk& chunk, Outlet outlet = {}) {
    std::vector<std::uint32_t> parents(chunk.rows);
    std::iota(parents.begin(), parents.end(), 0U);
    emit(chunk, parents, outlet);
  }

  /// Reports a row of the input chunk as bad: in rising order, and before emitting what comes of later rows.
  WEIR_APART void reject(std::size_t row, const Error& why) {
    const weir_problem problem = detail::to_c(why);
    detail::go_on(output_->reject(output_, row, &problem));
  }

 private:
  const weir_transform_output* output_;
  std::span<const Schema> schemas_;
};

enum class Flow : std::uint8_t {
  GoOn,
  Enough,  // Only from a transform whose description says limits().
};

/// A class derived from this has `static Description describe()` and a constructor `(const Options&,
/// Setup&)`, which has no effects. One object is never used by two threads at once: a stateless transform
/// gets an object for each thread.
class Transform {
 public:
  virtual ~Transform() = default;

  /// Given what is needed of each output, raises what is needed of the input, which starts as Use::None.
  virtual void needs(std::span<const Needs> /*outputs*/, Needs& input) {
    for (auto& need : input) need.raise(Use::Used);
  }

  /// The input's column, if any, whose values a column of an output has, unchanged from each row's parent. It
  /// lets a destination know the key of a row that this step refuses, or never gets.
  virtual std::optional<std::size_t> origin_of(Outlet /*outlet*/, std::size_t /*column*/) const {
    return std::nullopt;
  }

  /// Whether see_places() comes before each process(). One object then gets all the rows, in order.
  virtual bool wants_places() const { return false; }
  /// Where the next chunk's rows came from: their file, if any, and their lines, unless they have no origin.
  virtual void see_places(std::string_view /*file*/, std::span<const std::int64_t> /*positions*/) {}

  virtual void open() {}

  /// A chunk of side input number `side`. All of these come before the main input. `out` only rejects.
  virtual void side(std::size_t /*side*/, const Chunk& /*chunk*/, TransformOutput& /*out*/) {}

  virtual Flow process(const Chunk& chunk, TransformOutput& out) = 0;

  /// The input has ended. A stateless transform can't have this.
  virtual void finish(TransformOutput& /*out*/) {}
};

}  // namespace weir
