// The transform `unpivot`.
#pragma once

#include <weir/plugin.hpp>

namespace weir::rows {

class Unpivot : public Transform {
 public:
  static Description describe();
  Unpivot(const Options& options, Setup& setup);

  std::optional<std::size_t> origin_of(Outlet outlet, std::size_t column) const override;
  Flow process(const Chunk& chunk, TransformOutput& out) override;

 private:
  Type value_type() const;
  Column as_values(const Column& column) const;

  Schema input_;
  std::vector<std::size_t> kept_;
  std::vector<std::size_t> turned_;  // The columns that become rows.
  Type value_type_;
  std::size_t chunk_rows_;
};

}  // namespace weir::rows
