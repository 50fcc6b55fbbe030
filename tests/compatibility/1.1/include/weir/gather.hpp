// Transforms that need all their rows, as a total or a sort does, and yet work on every core. abi/gather.h
// gives the rules.
//
// plugin.hpp doesn't include this.
#pragma once

#include <weir/abi/gather.h>

#include <weir/detail/tables.hpp>

namespace weir {

/// A piece of a gathering transform's output. Several are read at once, each on some thread.
class OutputPiece {
 public:
  virtual ~OutputPiece() = default;
  virtual void read(TransformOutput& out) = 0;
};

/// A piece that emits rows which are there already.
inline std::unique_ptr<OutputPiece> piece_of(Chunk rows) {
  struct Ready final : OutputPiece {
    explicit Ready(Chunk chunk_) : chunk(std::move(chunk_)) {}
    void read(TransformOutput& out) override { out.emit(chunk, {}); }
    Chunk chunk;
  };
  return std::make_unique<Ready>(std::move(rows));
}

namespace detail {
struct GatherTable;
}

/// It is declared as a Transform is. There is an object for each thread, and the first gets all the partial
/// results.
class GatheringTransform : public Transform {
 public:
  using Gathering = detail::GatherTable;

  /// The columns of its partial results. With none, it is a plain Transform that overrides process().
  virtual std::optional<Schema> partial_schema() const = 0;
  /// Emits the partial results of a chunk, and rejects its bad rows. It must remember nothing of it.
  virtual void reduce(const Chunk& chunk, TransformOutput& out) = 0;
  /// Takes each partial result, in the input's order.
  virtual void merge(const Chunk& partial) = 0;
  /// After the last merge(): the next piece of the output, or null at its end.
  virtual std::unique_ptr<OutputPiece> next_piece() = 0;

  // For a host that doesn't share the work out.

  Flow process(const Chunk& chunk, TransformOutput& out) override {
    Merging merging(*this, out);
    TransformOutput partials(merging, {&merging.schema, 1});
    try {
      reduce(chunk, partials);
    } catch (const Stopped&) {
      if (!merging.thrown) throw;
    }
    if (merging.thrown) std::rethrow_exception(merging.thrown);
    return Flow::GoOn;
  }

  void finish(TransformOutput& out) final {
    if (!partial_schema()) return;
    while (const auto piece = next_piece()) piece->read(out);
  }

 private:
  /// An output that merges what is emitted, and passes on what is rejected.
  struct Merging : weir_transform_output {
    Merging(GatheringTransform& owner_, TransformOutput& out_)
        : weir_transform_output{sizeof(weir_transform_output), on_emit, on_reject},
          owner(owner_),
          out(out_),
          schema(owner_.partial_schema().value_or(Schema())) {}

    template <class Body>
    static weir_status answer(const weir_transform_output* self, Body body) noexcept {
      const auto& me = *static_cast<const Merging*>(self);
      try {
        body(me);
        return WEIR_OK;
      } catch (...) {
        me.thrown = std::current_exception();
        return WEIR_CANCELLED;
      }
    }
    static weir_status on_emit(const weir_transform_output* self, std::size_t /*output*/, ArrowArray* chunk,
                               const std::uint32_t* /*parents*/) {
      return answer(self, [&](const Merging& me) { me.owner.merge(import_chunk(*chunk, me.schema)); });
    }
    static weir_status on_reject(const weir_transform_output* self, std::size_t row,
                                 const weir_problem* problem) {
      return answer(self, [&](const Merging& me) { me.out.reject(row, detail::from_c(*problem)); });
    }

    GatheringTransform& owner;
    TransformOutput& out;
    Schema schema;
    mutable std::exception_ptr thrown;
  };
};

namespace detail {

struct GatherTable : TransformTable {
  static GatheringTransform& gathering(InstanceOf& me) {
    return static_cast<GatheringTransform&>(*me.object);
  }

  static const Schema& partial_of(InstanceOf& me) {
    if (!me.partial) me.partial = gathering(me).partial_schema();
    return me.partial.value();
  }

  static void partial_schema(InstanceOf& me, ArrowSchema* raw) {
    if (gathering(me).partial_schema()) export_schema(partial_of(me)).move_to(*raw);
  }
  static void reduce(InstanceOf& me, ArrowArray* chunk, const weir_transform_output* output) {
    TransformOutput out(*output, {&partial_of(me), 1});
    gathering(me).reduce(import_chunk(*chunk, me.inputs[0]), out);
  }
  static void merge(InstanceOf& me, ArrowArray* partial) {
    gathering(me).merge(import_chunk(*partial, partial_of(me)));
  }
  static void next_piece(InstanceOf& me, void** piece) { *piece = gathering(me).next_piece().release(); }
  static void read_piece(InstanceOf& me, void* piece, const weir_transform_output* output) {
    TransformOutput out(*output, me.outputs);
    static_cast<OutputPiece*>(piece)->read(out);
  }
  static void free_piece(void* /*self*/, void* piece) {
    std::default_delete<OutputPiece>()(static_cast<OutputPiece*>(piece));
  }

  WEIR_DETAIL_LOCAL static const weir_transform_gather* functions() {
    static constexpr weir_transform_gather all{sizeof all,
                                               Guarded<partial_schema>::call,
                                               Guarded<reduce>::call,
                                               Guarded<merge>::call,
                                               Guarded<next_piece>::call,
                                               Guarded<read_piece>::call,
                                               free_piece};
    return &all;
  }
};

}  // namespace detail
}  // namespace weir
