#include "xlsx/package.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

namespace weir::xlsx {
namespace {

constexpr std::string_view declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
constexpr std::string_view relation_types =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// libzip would need to seek in what it has written, and libarchive streams.
class PartWriter {
 public:
  explicit PartWriter(File& file) : file_(file) {
    if (!zip_) throw std::bad_alloc();
    check(archive_write_set_format_zip(zip_.get()));
    check(archive_write_set_options(zip_.get(), "zip:compression-level=3"));
    check(archive_write_set_bytes_in_last_block(zip_.get(), 1));
    check(archive_write_open(zip_.get(), this, nullptr, on_bytes, nullptr));
  }
  PartWriter(const PartWriter&) = delete;
  PartWriter& operator=(const PartWriter&) = delete;

  void begin(const std::string& name, std::uint64_t size) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    if (!entry) throw std::bad_alloc();
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(declaration.size() + size));
    check(archive_write_header(zip_.get(), entry.get()));
    write(declaration);
  }

  void write(std::string_view bytes) { check(archive_write_data(zip_.get(), bytes.data(), bytes.size())); }

  void add(const std::string& name, std::string_view xml) {
    begin(name, xml.size());
    write(xml);
  }

  void close() { check(archive_write_close(zip_.get())); }

 private:
  void check(la_ssize_t result) {
    if (thrown_) std::rethrow_exception(thrown_);
    if (result >= 0) return;
    const char* why = archive_error_string(zip_.get());
    throw failure(std::string("the workbook can't be zipped: ") + (why ? why : "libarchive failed"));
  }

  /// A failure waits in `thrown_`, as libarchive leaks if it is told of one while it closes.
  static la_ssize_t on_bytes(archive* /*zip*/, void* self, const void* bytes, std::size_t count) {
    auto& me = *static_cast<PartWriter*>(self);
    try {
      if (!me.thrown_) me.file_.write({static_cast<const char*>(bytes), count});
    } catch (...) {
      me.thrown_ = std::current_exception();
    }
    return static_cast<la_ssize_t>(count);
  }

  File& file_;
  std::exception_ptr thrown_;
  std::unique_ptr<archive, int (*)(archive*)> zip_{archive_write_new(), archive_write_free};
};

std::string relation(std::size_t id, std::string_view type, std::string_view target) {
  return fmt::format(R"(<Relationship Id="rId{}" Type="{}/{}" Target="{}"/>)", id, relation_types, type,
                     target);
}

std::string relations(const std::string& all) {
  return R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)" + all +
         "</Relationships>";
}

std::string content_type(std::string_view part, std::string_view type) {
  return fmt::format(
      R"(<Override PartName="/xl/{}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
      part, type);
}

std::string sheet_part(std::size_t index) { return fmt::format("worksheets/sheet{}.xml", index + 1); }

}  // namespace

void write_workbook(std::span<const NamedSheet> sheets, File& file) {
  std::string types = content_type("workbook.xml", "sheet.main") + content_type("styles.xml", "styles");
  std::string related = relation(sheets.size() + 1, "styles", "styles.xml");
  std::string listed;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    Buffer name;
    append_escaped(name, sheets[i].name);
    types += content_type(sheet_part(i), "worksheet");
    related += relation(i + 1, "worksheet", sheet_part(i));
    listed += fmt::format(R"(<sheet name="{0}" sheetId="{1}" r:id="rId{1}"/>)", name.view(), i + 1);
  }

  PartWriter parts(file);
  parts.add(
      "[Content_Types].xml",
      R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
      R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
      R"(<Default Extension="xml" ContentType="application/xml"/>)" +
          types + "</Types>");
  parts.add("_rels/.rels", relations(relation(1, "officeDocument", "xl/workbook.xml")));
  parts.add("xl/workbook.xml",
            fmt::format(
                R"(<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="{}">)"
                R"(<bookViews><workbookView/></bookViews><sheets>{}</sheets></workbook>)",
                relation_types, listed));
  parts.add("xl/_rels/workbook.xml.rels", relations(related));
  parts.add("xl/styles.xml", styles_xml());
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    parts.begin("xl/" + sheet_part(i), sheets[i].sheet->size());
    sheets[i].sheet->copy_to([&](std::string_view bytes) { parts.write(bytes); });
  }
  parts.close();
}

}  // namespace weir::xlsx
