#include "xlsx/workbook.hpp"

#include <algorithm>
#include <filesystem>

#include "text/number_text.hpp"

namespace weir::xlsx {
namespace {

constexpr std::string_view resave = "open it in a spreadsheet program, and save it as .xlsx";

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), ascii_lower);
  return text;
}

std::string folder_of(const std::string& part) { return part.substr(0, part.rfind('/') + 1); }

/// Both .xls and a workbook with a password are Microsoft's older kind of container.
void refuse_compound_file(const Seekable& input, const std::string& path) {
  constexpr std::string_view magic = "\xD0\xCF\x11\xE0";
  std::string start(std::min<std::uint64_t>(input.length, magic.size()), '\0');
  if (!start.empty()) input.file.read_at(0, start.data(), start.size());
  const bool is_named_xls = lower_case(path).ends_with(".xls");
  if (is_named_xls && !start.starts_with("PK"))
    throw failure("it is an .xls file, Excel's format before 2007, which weir doesn't read")
        .with_hint(resave);
  if (start == magic) {
    throw failure("it has a password, or else is an .xls file under another name; weir reads neither")
        .with_hint(std::string(resave) + " with no password");
  }
}

}  // namespace

Workbook::Workbook(Services services, const std::string& path)
    : services_(services), input_(open_seekable(services, path)), archive_(open_archive(path)) {
  for (const zip::Member& member : archive_.members()) members_.emplace(lower_case(member.name), &member);
  relations_ = relations_of("");
  const std::string main = related("officeDocument");
  if (main.empty()) throw failure("it is a zip file, but no Excel workbook").with_hint(resave);
  if (main.ends_with(".bin")) throw failure("it is an .xlsb file, which weir doesn't read").with_hint(resave);
  relations_ = relations_of(main);
  read_sheets(main);
}

zip::Archive Workbook::open_archive(const std::string& path) {
  refuse_compound_file(input_, path);
  const auto read_at = [this](std::uint64_t offset, std::span<char> into) {
    input_.file.read_at(offset, into.data(), into.size());
  };
  return {read_at, input_.length};
}

const zip::Member* Workbook::member_for(const std::string& part) const {
  const auto found = members_.find(lower_case(part));
  return found == members_.end() ? nullptr : found->second;
}

XmlPull Workbook::open(const std::string& part) {
  const zip::Member* member = member_for(part);
  if (!member) throw damaged_workbook("it lacks its part " + quote(part));
  return XmlPull(
      [this, reader = std::make_shared<zip::MemberReader>(archive_, *member)](std::span<char> into) {
        services_.stop_if_cancelled();
        return reader->read(into);
      });
}

std::map<std::string, Workbook::Relation> Workbook::relations_of(const std::string& part) {
  const std::string folder = folder_of(part);
  const std::string list = folder + "_rels/" + part.substr(folder.size()) + ".rels";
  std::map<std::string, Relation> relations;
  if (!member_for(list)) return relations;
  XmlPull xml = open(list);
  if (!xml.next_child(0)) return relations;
  while (xml.next_child(1)) {
    const std::string type = xml.attribute("Type");
    const std::string target = xml.attribute("Target");
    const std::filesystem::path place = target.starts_with('/') ? target.substr(1) : folder + target;
    relations[xml.attribute("Id")] = {type.substr(type.rfind('/') + 1),
                                      place.lexically_normal().generic_string()};
  }
  return relations;
}

std::string Workbook::related(std::string_view kind) const {
  for (const auto& [id, relation] : relations_) {
    if (relation.kind == kind) return relation.part;
  }
  return "";
}

void Workbook::read_sheets(const std::string& part) {
  XmlPull xml = open(part);
  if (!xml.next_child(0) || xml.name() != "workbook")
    throw failure("it is a document, but no Excel workbook in UTF-8").with_hint(resave);
  while (xml.next_child(1)) {
    if (xml.name() == "workbookPr") {
      const std::string_view said = xml.raw_attribute("date1904");
      counts_from_1904_ = said == "1" || said == "true";
    }
    if (xml.name() != "sheets") continue;
    while (xml.next_child(2)) {
      const Relation& relation = relations_[xml.attribute("id")];
      const std::string_view state = xml.raw_attribute("state");
      Sheet sheet{xml.attribute("name"), state.empty() || state == "visible",
                  relation.kind == "worksheet" ? relation.part : ""};
      unescape_string(sheet.name, 0);
      sheets_.push_back(std::move(sheet));
    }
  }
}

const Sheet* Workbook::find(const std::string& wanted) const {
  if (const auto named = std::ranges::find(sheets_, wanted, &Sheet::name); named != sheets_.end())
    return &*named;
  const std::int64_t number = parse_int(wanted).value_or(0);
  if (number >= 1 && number <= std::ssize(sheets_)) return &sheets_[number - 1];
  const auto alike = std::ranges::find_if(
      sheets_, [&](const Sheet& sheet) { return equal_ignoring_case(sheet.name, wanted); });
  return alike == sheets_.end() ? nullptr : &*alike;
}

bool Workbook::has_data(const Sheet& sheet) {
  if (sheet.part.empty()) return false;
  XmlPull xml = open(sheet.part);
  return holds_data(xml);
}

CellContext Workbook::cell_context() {
  CellContext context{.counts_from_1904 = counts_from_1904_};
  if (const std::string part = related("sharedStrings"); member_for(part)) {
    XmlPull xml = open(part);
    context.strings = SharedStrings(xml);
  }
  // Without its styles, a date would pass for a number.
  if (const std::string part = related("styles"); !part.empty()) {
    XmlPull xml = open(part);
    context.formats = read_formats(xml);
  }
  return context;
}

}  // namespace weir::xlsx
