// The keys of new tables. DuckDB can't add a foreign key to a table, nor check one late.
#pragma once

#include "tables/key_maker.hpp"

namespace weir::duck {

class DuckDatabase;

class DuckKeyMaker final : public tables::KeyMaker {
 public:
  explicit DuckKeyMaker(DuckDatabase& database) : database_(database) {}

  Early early() const override { return Early::UniqueKeys; }
  std::optional<std::string> own_declaration(const ColumnFacts& column) override;
  std::string literal(Kind kind, const std::string& value) override;
  std::optional<tables::Numbering> numbering(const Identity& /*identity*/, const std::string& /*declaration*/,
                                             bool /*is_whole_key*/) override {
    return std::nullopt;
  }
  void set_next(const tables::Table& /*table*/, const std::string& /*column*/,
                std::int64_t /*next*/) override {
    throw bug("no column of DuckDB's is numbered");
  }

  bool add_index(const tables::Table& table, const IndexFacts& index) override;
  std::vector<std::size_t> add_references(std::span<const tables::Reference> references) override;

  // A row that comes before its parent is a bad row.
  void waive(const tables::Table& /*child*/, std::span<const tables::ForeignKey> /*keys*/) override {}
  void check_waived() override {}

 private:
  DuckDatabase& database_;
};

}  // namespace weir::duck
