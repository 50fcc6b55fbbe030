// The least that a file system needs. Here the URL itself holds the file, with | between its lines, and every
// format can read it. `weir plugin new NAME --kind file_system` makes one that also lists and writes.
//
//     weir copy 'inline://id,name|1,Kim/books.csv' books.jsonl
#include <weir/file_system.hpp>
#include <weir/plugin.hpp>

namespace {

class InlineData : public weir::FileSystem {
 public:
  static weir::Description describe() {
    return weir::Description("inline_data", "Serves inline://LINE|LINE/NAME as a file of those lines.")
        .example("{}")
        .schemes({"inline"});
  }

  InlineData(const weir::Options& /*options*/, weir::Services /*services*/) {}

  // The bytes never change, so the entry needs no version.
  std::optional<weir::StoredEntry> stat(const std::string& url) override {
    const auto bytes = bytes_of(url);
    if (!bytes) return std::nullopt;
    return weir::StoredEntry{.length = bytes->size()};
  }

  void read(const weir::ReadRequest& request, const weir::ByteOutput& out) override {
    out.write(bytes_of(request.path).value().substr(request.offset, request.count.value()));
  }

 private:
  static std::optional<std::string> bytes_of(const std::string& url) {
    const std::size_t begin = url.find("://") + 3;
    const std::size_t end = url.rfind('/');
    if (end < begin) return std::nullopt;
    std::string bytes = url.substr(begin, end - begin) + "\n";
    std::replace(bytes.begin(), bytes.end(), '|', '\n');
    return bytes;
  }
};

}  // namespace

WEIR_PLUGIN("inline_data", "1.0.0", InlineData)
