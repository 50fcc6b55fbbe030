// Changes to a table with a key. Of several changes to one row, only what the last ones leave is written.
#pragma once

#include "keys/key_set.hpp"
#include "tables/change_writer.hpp"

namespace weir::tables {

class KeyedChanges final : public ChangeApplier {
 public:
  explicit KeyedChanges(ChangeTarget& target) : target_(target), merges_(!target.table.has_triggers()) {}

  void add(std::size_t row, const Change& change) override;
  void flush() override;
  void close() override;

 private:
  /// The way in for rows that leave the same columns unchanged.
  struct Route {
    std::vector<std::size_t> columns;  // Of the stream.
    std::unique_ptr<Encoder> encoder;  // Null for whole rows, which come packed.
    std::unique_ptr<Writer> writer;
  };
  struct Step {
    std::size_t row;
    Route* route;
    std::string_view bytes;  // Packed, or else values.
    bool is_outdated = false;
  };
  /// The steps that say what becomes of one key.
  struct Latest {
    std::optional<std::size_t> whole;
    std::optional<std::size_t> part;  // It comes after `whole`.
  };

  Route& route_for(std::string_view unchanged);
  void add_step(std::string_view key, Step step);
  void move_row(std::string_view from, std::string_view to);
  bool try_merged();
  void write_in_order(std::span<const Step> steps);
  Column pack_parts(std::span<const Step> steps) const;

  ChangeTarget& target_;
  bool merges_;
  std::map<std::string, Route, std::less<>> routes_;  // By Change::unchanged.
  std::vector<Step> steps_;
  KeySet keys_;
  std::vector<Latest> latest_;  // For each of those.
};

}  // namespace weir::tables
