// The columns of a source's sheets: their names, and the types that their cells give them.
#pragma once

#include <weir/type.hpp>

#include "inference/type_options.hpp"
#include "notes/notes.hpp"
#include "xlsx/cell.hpp"

namespace weir::xlsx {

/// Where in the source's schema each column of one sheet goes.
using Places = std::vector<std::size_t>;

class Survey {
 public:
  void begin_sheet(std::size_t file, const SheetRow& header);
  void see(const SheetRow& record);
  /// Matches the sheet's columns with the earlier sheets', by name.
  Places end_sheet();

  struct Columns {
    Schema schema;
    std::vector<bool> is_declared;
  };
  /// Adds the notes on those that are not declared.
  Columns columns(const TypeOptions& types, Notes& notes) const;

 private:
  struct Sighting {
    std::size_t file = 0;
    std::uint32_t row = 0;  // 0 if there has been none.
    std::uint32_t column = 0;
  };

  struct Profile {
    void merge(const Profile& later);
    bool has(CellKind kind) const { return first[static_cast<std::size_t>(kind)].row > 0; }

    std::string name;
    bool is_used = false;
    std::array<Sighting, static_cast<std::size_t>(CellKind::Fault)>
        first{};  // Of each kind. Empty text is none.
    Sighting padded;
    bool has_empty_text = false;
    bool has_huge_int = false;  // No float is equal to it.
  };

  Profile& profile_at(std::size_t column);
  static std::optional<Type> one_type(const Profile& profile);
  static Type type_of(const Profile& profile, Notes& notes);

  std::size_t file_ = 0;
  std::vector<Profile> sheet_;  // By the sheet's columns.
  std::vector<Profile> all_;
};

}  // namespace weir::xlsx
