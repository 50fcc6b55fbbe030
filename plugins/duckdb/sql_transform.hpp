// The transform `duckdb_sql`.
#pragma once

#include <weir/transform.hpp>

#include <weir/description.hpp>
#include "duckdb/connection.hpp"

namespace weir::duck {

class SqlTransform final : public Transform {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  SqlTransform(const Options& options, Setup& setup);

  void needs(std::span<const Needs> outputs, Needs& input) override;
  void side(std::size_t side, const Chunk& chunk, TransformOutput& out) override;
  Flow process(const Chunk& chunk, TransformOutput& out) override;
  void finish(TransformOutput& out) override;

 private:
  void create(const SideInput& table);
  void insert(const SideInput& table, const Chunk& chunk);

  Services services_;
  Engine engine_;
  Connection connection_{engine_};
  std::vector<SideInput> tables_;  // `input`, and then those of `with`.
  std::string query_;
  Schema schema_;
  Needs needs_;
};

}  // namespace weir::duck
