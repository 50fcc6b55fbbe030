// For a source that says lists_tables(). abi/tables.h gives the details. Its class has
//
//   static std::shared_ptr<void> list_tables(const Options&, Services, const TableChoice&);
//
// What that gives, such as a connection, is kept until the sources of all the tables have been destroyed.
#pragma once

#include <weir/abi/tables.h>

#include <span>
#include <vector>
#include <weir/detail/boundary.hpp>
#include <weir/follow.hpp>

namespace weir {

struct ListedTable {
  std::string name;    // Of its output.
  std::string schema;  // Where `name` is this, a dot and the table's own name.
  std::string option;  // What the option `table` must say to mean it.
  bool is_view = false;
  bool is_chosen = false;
  std::uint64_t bytes = 0;  // A quick guess at its size, by which shards are balanced.
};

class TableChoice {
 public:
  explicit TableChoice(const weir_table_choice& choice) : choice_(&choice) {}

  /// Call this once, with all the tables there are. It marks those that the user has chosen.
  WEIR_APART void choose(std::span<ListedTable> tables) const {
    std::vector<weir_table> raw;
    for (const auto& table : tables) {
      raw.push_back({table.name.c_str(), table.schema.c_str(), table.option.c_str(), table.is_view ? 1U : 0U,
                     0, table.bytes});
    }
    detail::call(choice_->choose, choice_, raw.data(), raw.size());
    for (std::size_t i = 0; i < raw.size(); ++i) tables[i].is_chosen = raw[i].is_chosen != 0;
  }

  /// The source of a chosen table is not to get `option`. With `rereads`, each run then reads it whole.
  WEIR_APART void omit(const std::string& name, const char* option, bool rereads = false) const {
    detail::call(choice_->omit, choice_, name.c_str(), option, rereads ? 1U : 0U);
  }

  /// For a source that uses_files() too.
  TextList paths() const {
    TextList all;
    for (const char* const* path = choice_->paths; *path; ++path) all.emplace_back(*path);
    return all;
  }

  /// For a source that follows a log; see follow.hpp.
  Round round() const {
    if (!choice_->round) throw bug("only a source with survey_holdings() has rounds");
    return Round(*choice_->round);
  }

 private:
  const weir_table_choice* choice_;
};

}  // namespace weir
