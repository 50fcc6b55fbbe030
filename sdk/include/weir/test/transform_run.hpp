// Takes a transform through the calls of abi/transform.h.
#pragma once

#include <weir/abi/transform.h>

#include <weir/need.hpp>
#include <weir/test/instance.hpp>

namespace weir::test::detail {

class TransformRun : weir_transform_request, weir_transform_output {
 public:
  explicit TransformRun(Instance& instance)
      : weir_transform_request(),
        weir_transform_output{sizeof(weir_transform_output), take_chunk, take_reject},
        instance_(instance),
        transform_(instance.table<weir_transform>()) {}

  void run(const Table& table) {
    const Scene& scene = instance_.scene;
    const weir_transform_output* output = this;
    const bool is_stateless = instance_.has(WEIR_STATELESS);
    if (!scene.sides.empty() && (is_stateless || !transform_.side))
      throw mistake("this transform takes no side input").in_option("with");
    bind(table);
    const Needs needs = needs_for(schema_of(table.columns));
    instance_.run(transform_.open);
    for (std::size_t side = 0; side < scene.sides.size(); ++side) {
      for_each_chunk(scene.sides[side].second, scene.chunk_rows, [&](const Chunk& chunk, std::size_t first) {
        in_hand_ = {first, first + chunk.rows};
        return instance_.run(transform_.side, side, export_chunk(chunk).get(), output);
      });
    }
    for_each_chunk(table, scene.chunk_rows, [&](Chunk chunk, std::size_t first) {
      in_hand_ = {first, first + chunk.rows};
      for (std::size_t i = 0; i < needs.size(); ++i) {
        if (needs[i].use == Use::None) chunk.columns[i] = Column::nulls(chunk[i].type(), chunk.rows);
      }
      return instance_.run(transform_.process, export_chunk(chunk).get(), output);
    });
    in_hand_ = {};
    if (!is_stateless) instance_.run(transform_.finish, output);
  }

 private:
  struct Declared {
    Schema schema;
    Table* table;
  };

  void bind(const Table& table) {
    const Owned<ArrowSchema> main = export_schema(schema_of(table.columns));
    std::deque<Owned<ArrowSchema>> owned;
    std::vector<const char*> names;
    std::vector<const ArrowSchema*> schemas;
    for (const auto& [name, side] : instance_.scene.sides) {
      names.push_back(name.c_str());
      schemas.push_back(owned.emplace_back(export_schema(schema_of(side.columns))).get());
    }
    weir_transform_request& request = *this;
    request = {sizeof request, main.get(), names.data(), schemas.data(), names.size(), declare};
    instance_.run(transform_.bind, &request);
  }

  /// What the transform says it reads, when all of its outputs are used. The other columns arrive null.
  Needs needs_for(const Schema& schema) {
    if (!transform_.needs) return needs_of(schema, Use::Used);
    std::deque<std::vector<std::uint8_t>> arrays;
    std::vector<const std::uint8_t*> wanted;
    for (const auto& output : outputs_) {
      weir::detail::write_needs(needs_of(output.schema, Use::Used), arrays.emplace_back());
      wanted.push_back(arrays.back().data());
    }
    std::vector<std::uint8_t> needed;
    weir::detail::write_needs(needs_of(schema, Use::None), needed);
    instance_.run(transform_.needs, wanted.data(), needed.data());
    const std::uint8_t* at = needed.data();
    return weir::detail::read_needs(schema, at);
  }

  static weir_status declare(const weir_transform_request* self, const char* name, ArrowSchema* schema,
                             weir_error* error) {
    return guard(error, [&, &me = *static_cast<const TransformRun*>(self)] {
      Outcome& outcome = me.instance_.outcome;
      Table& table = *name != '\0' ? outcome.outputs[name] : outcome.table;
      me.outputs_.push_back({import_schema(*schema), &table});
      table.columns = columns_of(me.outputs_.back().schema);
    });
  }

  static weir_status take_chunk(const weir_transform_output* self, std::size_t output, ArrowArray* array,
                                const std::uint32_t* parents) {
    const auto& me = *static_cast<const TransformRun*>(self);
    return me.instance_.callback([&] {
      if (output >= me.outputs_.size()) throw bug("rows were emitted to an output that was not declared");
      const Chunk chunk = import_chunk(*array, me.outputs_[output].schema);
      if (parents && chunk.rows > 0 &&
          (!std::is_sorted(parents, parents + chunk.rows) || parents[chunk.rows - 1] >= me.in_hand_.size())) {
        throw bug("the parents of a chunk's rows fall, or are not rows of the input chunk");
      }
      add_rows(*me.outputs_[output].table, chunk);
    });
  }

  static weir_status take_reject(const weir_transform_output* self, std::size_t row,
                                 const weir_problem* problem) {
    const auto& me = *static_cast<const TransformRun*>(self);
    return me.instance_.callback([&] {
      if (row >= me.in_hand_.size()) throw bug("a rejected row is not in the input chunk");
      me.instance_.reject(me.in_hand_.begin + row + 1, *problem);
    });
  }

  Instance& instance_;
  const weir_transform& transform_;
  mutable std::vector<Declared> outputs_;
  Range in_hand_;  // The rows of the input that the call has.
};

}  // namespace weir::test::detail
