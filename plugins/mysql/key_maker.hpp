// How MySQL's new tables get the keys of their sources. No table can be altered while the transaction has
// rows in it, so the rows are checked before the commit, and the indexes and foreign keys follow that.
#pragma once

#include "tables/key_maker.hpp"

namespace weir::my {

class MySqlDatabase;

class MySqlKeyMaker final : public tables::KeyMaker {
 public:
  explicit MySqlKeyMaker(MySqlDatabase& database) : database_(database) {}

  Early early() const override { return Early::UniqueKeys; }
  std::optional<std::string> own_declaration(const ColumnFacts& column) override;
  std::string literal(Kind kind, const std::string& value) override;
  bool wraps_default(const std::string& declaration) const override;
  std::optional<tables::Numbering> numbering(const Identity& identity, const std::string& declaration,
                                             bool is_whole_key) override;
  void set_next(const tables::Table& table, const std::string& column, std::int64_t next) override;
  bool add_index(const tables::Table& table, const IndexFacts& index) override;
  std::vector<std::size_t> add_references(std::span<const tables::Reference> references) override;
  void waive(const tables::Table& child, std::span<const tables::ForeignKey> keys) override;
  void enforce() override;
  void check_waived() override;

 private:
  bool has_collation(const std::string& name);

  MySqlDatabase& database_;
  TextList known_collations_;
  TextList unchecked_;  // As Table::sql.
};

}  // namespace weir::my
