#include "records/record_reader.hpp"

#include <fmt/core.h>

#include "json/json_filler.hpp"
#include "text/value_text.hpp"

namespace weir::json {
namespace {

/// A chunk ends once it has this many values. A few bytes of a sparse record can stand for thousands of
/// nulls.
constexpr std::size_t max_chunk_cells = std::size_t{1} << 19;
/// A parser that has grown for a record longer than this is not kept.
constexpr std::size_t max_kept_record = std::size_t{1} << 20;

JsonFiller::Hints hints() {
  return {
      .declared = R"("types" declares that type)",
      .inferred =
          R"(that type was inferred from the first rows: set "infer" to "all", or declare it in "types")",
      .stray =
          R"(name a column for such keys in "extra", declare the key in "types", or set "infer" to "all")"};
}

/// Stray keys can lie in any struct, whether or not its fields are needed.
void need_containers(Need& need, const Type& type) {
  if (!type.is_nested()) return;
  need.use = std::max(need.use, Use::Shown);
  for (std::size_t i = 0; i < need.children.size(); ++i)
    need_containers(need.children[i], type.fields()[i].type);
}

void lend_watches(JsonSlot& slot, const std::string& path, const Columns& columns) {
  const auto found = columns.late_zeros.find(path);
  if (found != columns.late_zeros.end()) slot.late_zeros = found->second.get();
  for (JsonSlot& child : slot.children)
    lend_watches(child, slot.kind == Kind::List ? path : path + "." + std::string(child.name), columns);
}

/// Puts shared nulls in place of the fields that were left short, having no value or no use.
Column completed(Column column) {
  if (!column.type().is_nested()) return column;
  Column::Layout layout = column.layout();
  for (auto& child : layout.children) {
    const bool is_short = layout.type.kind() == Kind::Struct && child.size() < layout.size;
    child = is_short ? Column::nulls(child.type(), layout.size) : completed(std::move(child));
  }
  return Column(std::move(layout));
}

/// Writes the keys of a record that have no place in the schema, within the objects and arrays that lead to
/// them. The functions give whether they found any, and otherwise leave `out` for the caller to cut back.
class StrayWriter {
 public:
  StrayWriter(JsonParser& parser, Buffer& out) : parser_(parser), out_(out) {}

  void write_record(const JsonSlot& slot, std::string_view text) {
    parser_.parse(parser_.tidy(text), [&](JsonValue record) {
      if (record.first() == '{') {
        write_object(slot, record);
      } else {
        out_.push('{');
        write_member(slot, value_column, record);
        out_.push('}');
      }
    });
  }

 private:
  bool write(const JsonSlot& slot, JsonValue value) {
    if (slot.kind == Kind::Struct && value.first() == '{') return write_object(slot, value);
    if (slot.kind == Kind::List && value.first() == '[') return write_array(slot.children.front(), value);
    return false;
  }

  bool write_member(const JsonSlot& slot, std::string_view key, JsonValue value) {
    write_json_string(out_, key);
    out_.push(':');
    const std::size_t index = slot.keys.find(key);
    if (index != JsonKeys::none) return write(slot.children[index], value);
    parser_.copy(value, out_);
    return true;
  }

  bool write_object(const JsonSlot& slot, JsonValue object) {
    out_.push('{');
    const std::size_t start = out_.size();
    parser_.each_member(object, [&](std::string_view key, JsonValue value) {
      const std::size_t before = out_.size();
      if (before > start) out_.push(',');
      if (!write_member(slot, key, value)) out_.resize(before);
    });
    out_.push('}');
    return out_.size() > start + 1;
  }

  /// An element with no strays is null, so that the others keep their positions.
  bool write_array(const JsonSlot& inner, JsonValue array) {
    out_.push('[');
    const std::size_t start = out_.size();
    bool found = false;
    parser_.each_element(array, [&](JsonValue element) {
      if (out_.size() > start) out_.push(',');
      const std::size_t before = out_.size();
      if (write(inner, element)) {
        found = true;
      } else {
        out_.resize(before);
        out_.append("null");
      }
    });
    out_.push(']');
    return found;
  }

  JsonParser& parser_;
  Buffer& out_;
};

/// `error`, whose line counts from the record's first, as the record's bad row.
Error placed(Error error, const Record& record, const RecordReader::Origin& origin) {
  if (error.line > 1 && origin.unit == Unit::Line) {
    error.message += fmt::format(" (on line {})", record.position + error.line - 1);
  }
  if (error.hint.empty()) error.hint = origin.hint_for_malformed;
  return std::move(error).in_file(origin.file, record.position);
}

}  // namespace

/// The rows of the chunk that is being made.
class RecordReader::Rows {
 public:
  explicit Rows(const RecordReader& reader)
      : reader_(reader),
        builder_(Type::structure(reader.columns_.keyed)),
        slot_(builder_, &reader.need_),
        filler_(NonFinite::Taken,
                reader.columns_.extra ? JsonFiller::Strays::Count : JsonFiller::Strays::Refuse, hints()) {
    for (std::size_t i = 0; i < slot_.children.size(); ++i) {
      JsonSlot& column = slot_.children[i];
      column.converts = reader.columns_.declared[i];
      if (!reader.columns_.late_zeros.empty())
        lend_watches(column, std::string(column.name), reader.columns_);
    }
  }

  std::size_t size() const { return positions_.size(); }
  bool full() const {
    return size() >= reader_.chunk_rows_ || std::max(filler_.cells, listed_values_) >= max_chunk_cells;
  }
  const std::optional<std::string>& repeated_key() const { return filler_.parser.repeated_key; }

  std::optional<Error> add(const Record& record, bool well_formed) {
    if (auto error = filler_.append(builder_, record.text, well_formed, fill_)) return error;
    if (reader_.extra_needed_ && filler_.stray_count > 0) {
      extra_.pad_to(size());
      StrayWriter(filler_.parser, extra_.bytes()).write_record(slot_, record.text);
      extra_.end_bytes();
    }
    positions_.push_back(record.position);
    listed_values_ += filler_.listed_values();
    return std::nullopt;
  }

  void flush(const Origin& origin, SourceOutput& out) {
    if (size() == 0) return;
    slot_.pad(true);
    Chunk chunk{size(), completed(builder_.finish()).children()};
    if (reader_.columns_.extra) {
      extra_.pad_to(size());
      chunk.columns.push_back(extra_.finish());
    }
    out.emit(chunk, origin.file, origin.unit, positions_);
    positions_.clear();
    filler_.cells = 0;
    listed_values_ = 0;
  }

 private:
  const RecordReader& reader_;
  Builder builder_;
  Builder extra_{Kind::Json};
  JsonSlot slot_;
  JsonFiller filler_;
  std::vector<std::uint64_t> positions_;
  std::size_t listed_values_ = 0;  // Those that have no use count too: past a point, their nulls take memory.
  std::function<void(JsonValue)> fill_ = [this](JsonValue record) {
    if (record.first() == '{') {
      filler_.fill(slot_, record);
    } else {
      filler_.fill_as_member(slot_, value_column, record);
    }
  };
};

RecordReader::RecordReader(Columns columns, Needs needs, std::size_t chunk_rows)
    : columns_(std::move(columns)), need_{Use::Used, std::move(needs)}, chunk_rows_(chunk_rows) {
  if (!columns_.extra) return;
  extra_needed_ = need_.children.back().use != Use::None;
  need_.children.pop_back();
  if (extra_needed_) need_containers(need_, Type::structure(columns_.keyed));
}

RecordReader::~RecordReader() = default;

std::unique_ptr<RecordReader::Rows> RecordReader::borrow() {
  std::unique_lock lock(mutex_);
  if (spare_.empty()) {
    lock.unlock();
    return std::make_unique<Rows>(*this);
  }
  auto rows = std::move(spare_.back());
  spare_.pop_back();
  return rows;
}

std::optional<RepeatedKey> RecordReader::read(std::span<const Record> records, const Origin& origin,
                                              SourceOutput& out) {
  auto rows = borrow();
  std::optional<RepeatedKey> repeated;
  std::size_t longest = 0;
  for (const auto& record : records) {
    longest = std::max(longest, record.text.size());
    if (record.fault) {
      out.reject(rows->size(), origin.unit, Error(*record.fault).in_file(origin.file, record.position),
                 record.text);
    } else if (auto error = rows->add(record, origin.well_formed)) {
      out.reject(rows->size(), origin.unit, placed(std::move(*error), record, origin), record.text);
    } else if (rows->repeated_key() && !repeated) {
      repeated = {*rows->repeated_key(), record.position};
    }
    if (rows->full()) rows->flush(origin, out);
  }
  rows->flush(origin, out);
  const std::lock_guard lock(mutex_);
  if (longest <= max_kept_record) spare_.push_back(std::move(rows));
  return repeated;
}

}  // namespace weir::json
