// Adding columns from a table.
#pragma once

#include <weir/description.hpp>
#include <weir/transform.hpp>

#include "spill/key_store.hpp"
#include "spill/row_bytes.hpp"

namespace weir::rows {

class Lookup : public Transform {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  Lookup(const Options& options, Setup& setup);

  void needs(std::span<const Needs> outputs, Needs& input) override;
  std::optional<std::size_t> origin_of(Outlet outlet, std::size_t column) const override;
  void side(std::size_t side, const Chunk& chunk, TransformOutput& out) override;
  Flow process(const Chunk& chunk, TransformOutput& out) override;

 private:
  /// The key's columns in one of the two inputs.
  struct Key {
    std::vector<std::size_t> columns;
    Schema fields;  // With the types in which the two inputs meet.

    /// A value that those types can't hold becomes null: nothing on the other side can equal it.
    Chunk of(const Chunk& chunk) const;
  };

  void bind_key(const Options& options, const Schema& input, const Schema& table);
  Schema bind_added(const std::string& prefix, const Schema& input, const Schema& table);
  Error repeated(const Chunk& keys, std::size_t row) const;
  void emit(const Chunk& chunk, std::size_t first, const Chunk& matches, TransformOutput& out) const;

  std::size_t input_width_;
  Key input_key_;
  Key table_key_;
  Schema table_schema_;
  std::vector<std::size_t> added_;  // The table's columns that the output gains.
  spill::RowLayout layout_;         // Of the table's rows, with only those that are needed.
  spill::KeyStore table_;
};

}  // namespace weir::rows
