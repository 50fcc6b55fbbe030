// Changes to a table with no key, where a delete takes one of the rows that are equal to it.
#pragma once

#include "keys/key_set.hpp"
#include "tables/change_writer.hpp"

namespace weir::tables {

class KeylessChanges final : public ChangeApplier {
 public:
  explicit KeylessChanges(ChangeTarget& target) : target_(target) {}

  void add(std::size_t row, const Change& change) override;
  void flush() override;
  void close() override;

 private:
  /// What is to become of the rows with some values.
  struct Balance {
    std::vector<std::size_t> inserts;  // Their rows in the batch.
    std::vector<std::size_t> deletes;
  };
  struct Insert {
    std::size_t row;
    std::uint32_t values;  // A number of `values_`.
  };

  /// Gives false, and does nothing, where several values are given and the table has more of some.
  bool try_deleting(std::span<const std::uint32_t> values, std::vector<Insert>& put_back);
  void delete_rows(std::span<const std::uint32_t> values, std::vector<Insert>& put_back);
  void insert(std::span<const Insert> inserts);

  ChangeTarget& target_;
  std::unique_ptr<Writer> writer_;
  KeySet values_;  // Packed rows.
  std::vector<Balance> balances_;
};

}  // namespace weir::tables
