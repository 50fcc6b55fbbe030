// A workbook to read: a zip file of XML parts.
#pragma once

#include <map>

#include "blocks/seekable.hpp"
#include "xlsx/sheet_reader.hpp"
#include "zip/member_reader.hpp"

namespace weir::xlsx {

struct Sheet {
  std::string name;
  bool is_visible;
  std::string part;  // Empty for a chart, which has no cells.
};

/// Errors name no file.
class Workbook {
 public:
  Workbook(Services services, const std::string& path);
  Workbook(const Workbook&) = delete;
  Workbook& operator=(const Workbook&) = delete;

  std::uint64_t length() const { return input_.length; }
  const std::vector<Sheet>& sheets() const { return sheets_; }
  /// By its name, or else by its number from 1, or else by its name in another letter case. Null if none.
  const Sheet* find(const std::string& wanted) const;
  bool has_data(const Sheet& sheet);

  /// Reads the shared strings and the styles.
  CellContext cell_context();
  /// It must not outlive the workbook.
  XmlPull open(const std::string& part);

 private:
  struct Relation {
    std::string kind;  // The last word of its type.
    std::string part;
  };

  zip::Archive open_archive(const std::string& path);
  const zip::Member* member_for(const std::string& part) const;
  std::map<std::string, Relation> relations_of(const std::string& part);
  std::string related(std::string_view kind) const;
  void read_sheets(const std::string& part);

  Services services_;
  Seekable input_;
  zip::Archive archive_;
  std::map<std::string, const zip::Member*> members_;  // By their names in lower case.
  std::map<std::string, Relation> relations_;          // By id.
  std::vector<Sheet> sheets_;
  bool counts_from_1904_ = false;
};

}  // namespace weir::xlsx
