// Putting rows into a table, a batch in a statement or a few.
#pragma once

#include "duckdb/rules.hpp"
#include "tables/batch_writer.hpp"

namespace weir::duck {

class RowWriter final : public tables::BatchWriter {
 public:
  RowWriter(DuckTable table, const tables::Mapping& mapping);

 private:
  using SharedOffer = std::shared_ptr<const Offer>;
  /// A row whose key others of its attempt have too.
  struct Repeat {
    std::size_t row;
    std::size_t turn;  // How many of those come before it.
    bool is_last;
  };

  void start_attempt(Route /*route*/) override { rows_ = {.schema = schema_}; }
  void send(const Column& rows) override { rows_.add(rows); }
  Outcome end_attempt() override;

  Changes insert(const Offer& offer) const;
  std::vector<Repeat> find_repeats(const Offer& offer) const;
  Changes apply(const SharedOffer& offer) const;
  Changes apply_in_turns(const Offer& offer, std::span<const Repeat> repeats) const;

  DuckTable table_;
  tables::Mapping mapping_;
  Rules rules_;
  Schema schema_;  // Of the packed rows.
  OfferedRows rows_;
};

}  // namespace weir::duck
