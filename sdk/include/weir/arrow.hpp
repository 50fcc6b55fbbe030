// Schemas and chunks to and from the Arrow C Data Interface. No value is copied.
#pragma once

#include <weir/abi/arrow.h>

#include <charconv>
#include <weir/column.hpp>

namespace weir {

/// Owns an ArrowArray or an ArrowSchema, and releases it unless it has been moved from.
template <class T>
class Owned {
 public:
  Owned() = default;
  /// Moves from `source`, as Arrow defines it.
  explicit Owned(T& source) : raw_(source) { source.release = nullptr; }
  Owned(Owned&& other) noexcept : Owned(other.raw_) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (raw_.release) raw_.release(&raw_);
  }

  T* get() { return &raw_; }
  const T* get() const { return &raw_; }
  T& operator*() { return raw_; }
  void move_to(T& target) { target = std::exchange(raw_, T{}); }

 private:
  T raw_{};
};

namespace detail {

inline constexpr std::array<std::string_view, kind_names.size()> arrow_formats = {
    "b", "l", "g", "d:", "u", "z", "tdD", "tsu:", "tsu:UTC", "u", "+l", "+s"};
inline constexpr std::string_view extension_key = "ARROW:extension:name";
/// Advice in the metadata of a float or a decimal, which anyone may ignore or drop. Its values are by Lost.
inline constexpr std::string_view lost_key = "weir.lost";
inline constexpr std::array<std::string_view, 3> lost_names = {"nothing", "spelling", "identity"};

/// What stands behind one exported struct. Each child has its own, so a consumer may move children out.
template <class T, class Kept>
struct Exported {
  Kept kept;
  std::vector<Owned<T>> children;
  std::vector<T*> pointers;

  static Owned<T> seal(std::unique_ptr<Exported> self, T raw) {
    self->pointers.reserve(self->children.size());
    for (auto& child : self->children) self->pointers.push_back(child.get());
    raw.n_children = static_cast<std::int64_t>(self->pointers.size());
    raw.children = self->pointers.data();
    raw.private_data = self.release();
    raw.release = [](T* released) {
      const std::unique_ptr<Exported> owned(static_cast<Exported*>(released->private_data));
      released->release = nullptr;
    };
    return Owned<T>(raw);
  }
};

/// Of keys and their values, by turns.
WEIR_APART std::string metadata_of(std::initializer_list<std::string_view> texts) {
  Buffer out;
  out.push(static_cast<std::int32_t>(texts.size() / 2));
  for (const auto text : texts) {
    out.push(static_cast<std::int32_t>(text.size()));
    out.append(text);
  }
  return std::string(out.view());
}

WEIR_APART std::string one_metadata_entry(std::string_view key, std::string_view value) {
  return metadata_of({key, value});
}

WEIR_APART std::vector<std::pair<std::string_view, std::string_view>> metadata_entries(const char* at) {
  const auto number = [&] {
    std::int32_t value = 0;
    std::memcpy(&value, at, sizeof value);
    at += sizeof value;
    return static_cast<std::size_t>(std::max(value, 0));
  };
  const auto text = [&] {
    const std::size_t size = number();
    at += size;
    return std::string_view(at - size, size);
  };
  std::vector<std::pair<std::string_view, std::string_view>> entries;
  for (std::size_t left = at ? number() : 0; left > 0; --left) {
    const auto name = text();
    const auto value = text();
    entries.emplace_back(name, value);
  }
  return entries;
}

WEIR_APART std::optional<std::string_view> find_metadata(const char* at, std::string_view key) {
  for (const auto& [name, value] : metadata_entries(at)) {
    if (name == key) return value;
  }
  return std::nullopt;
}

/// `metadata` is for a struct, whose type needs none.
WEIR_APART Owned<ArrowSchema> export_field(const std::string& name, const Type& type,
                                           std::string metadata = {}) {
  struct Texts {
    std::string name, format, metadata;
  };
  auto self = std::make_unique<Exported<ArrowSchema, Texts>>();
  Texts& texts = self->kept;
  texts.name = name;
  texts.metadata = std::move(metadata);
  texts.format = arrow_formats[static_cast<std::size_t>(type.kind())];
  if (type.kind() == Kind::Decimal)
    texts.format += std::to_string(type.precision()) + "," + std::to_string(type.scale());
  if (type.kind() == Kind::Json) texts.metadata = one_metadata_entry(extension_key, "arrow.json");
  if (type.is_untyped()) texts.metadata = one_metadata_entry(WEIR_KEY_UNTYPED, "true");
  if (const auto separator = type.flattened_by())
    texts.metadata = metadata_of({WEIR_KEY_UNTYPED, "true", WEIR_KEY_FLATTENED, *separator});
  if (!type.native_name().empty())
    texts.metadata = one_metadata_entry(WEIR_KEY_NATIVE_TYPE, type.native_name());
  if (type.lost() != Lost::Nothing)
    texts.metadata = one_metadata_entry(lost_key, lost_names[static_cast<std::size_t>(type.lost())]);
  for (const auto& field : type.fields()) self->children.push_back(export_field(field.name, field.type));
  ArrowSchema raw{};
  raw.format = texts.format.c_str();
  raw.name = texts.name.c_str();
  raw.metadata = texts.metadata.empty() ? nullptr : texts.metadata.data();
  raw.flags = ARROW_FLAG_NULLABLE;
  return Exported<ArrowSchema, Texts>::seal(std::move(self), raw);
}

WEIR_APART Lost import_lost(const ArrowSchema& schema) {
  const auto name = find_metadata(schema.metadata, lost_key);
  for (const Lost lost : {Lost::Spelling, Lost::Identity}) {
    if (name == lost_names[static_cast<std::size_t>(lost)]) return lost;
  }
  return Lost::Nothing;
}

WEIR_APART Type import_type(const ArrowSchema& schema) {
  const std::string_view format = schema.dictionary ? "dictionary" : schema.format;
  if (format == "u") {
    if (find_metadata(schema.metadata, extension_key) == "arrow.json") return Kind::Json;
    if (const auto name = find_metadata(schema.metadata, WEIR_KEY_NATIVE_TYPE))
      return Type::native(std::string(*name));
    if (const auto separator = find_metadata(schema.metadata, WEIR_KEY_FLATTENED))
      return Type::flattened_nulls(std::string(*separator));
    return find_metadata(schema.metadata, WEIR_KEY_UNTYPED) ? Type::untyped() : Kind::Text;
  }
  if (format == "+l" && schema.n_children == 1) return Type::list(import_type(*schema.children[0]));
  if (format == "+s") {
    Schema fields;
    for (const ArrowSchema* child : std::span(schema.children, static_cast<std::size_t>(schema.n_children))) {
      fields.push_back({child->name ? child->name : "", import_type(*child)});
    }
    return Type::structure(std::move(fields));
  }
  if (format.starts_with("d:")) {
    const char* end = format.data() + format.size();
    int precision = 0;
    int scale = -1;
    const char* at = std::from_chars(format.data() + 2, end, precision).ptr;
    if (at != end) at = std::from_chars(at + 1, end, scale).ptr;
    if (at == end || std::string_view(at, end) == ",128")
      return Type::decimal(precision, scale).having_lost(import_lost(schema));
  }
  if (format == "g") return Type(Kind::Float).having_lost(import_lost(schema));
  for (const Kind kind : {Kind::Bool, Kind::Int, Kind::Binary, Kind::Date, Kind::Timestamp}) {
    if (format == arrow_formats[static_cast<std::size_t>(kind)]) return kind;
  }
  if (format.starts_with("tsu:")) return Kind::TimestampTz;
  throw bug("the Arrow format " + quote(format) + " is none of weir's types");
}

inline std::int64_t buffer_count(const Type& type) {
  if (type.has_bytes()) return 3;
  return type.kind() == Kind::Struct ? 1 : 2;
}

struct KeptBuffers {
  std::shared_ptr<const void> owner;
  Buffer shifted_validity;
  std::array<const void*, 3> buffers{};
};

WEIR_APART Owned<ArrowArray> export_array(const Column::Layout& from, const std::vector<Column>& children) {
  auto self = std::make_unique<Exported<ArrowArray, KeptBuffers>>();
  KeptBuffers& kept = self->kept;
  kept.owner = from.owner;
  kept.buffers = {from.validity, from.values, from.bytes};
  ArrowArray raw{};
  raw.length = static_cast<std::int64_t>(from.size);
  if (from.validity) raw.null_count = -1;  // Not counted.
  if (from.all_null) raw.null_count = raw.length;
  raw.offset = static_cast<std::int64_t>(from.offset);
  raw.n_buffers = buffer_count(from.type);
  raw.buffers = kept.buffers.data();
  if (from.type.kind() == Kind::Struct && from.offset != 0) {
    // Arrow would apply the offset to the children, which have been sliced already.
    raw.offset = 0;
    if (from.validity) {
      kept.shifted_validity =
          make_bitmap(from.size, [&](std::size_t i) { return get_bit(from.validity, from.offset + i); });
      kept.buffers[0] = kept.shifted_validity.data();
    }
  }
  self->children.reserve(children.size());
  for (const auto& child : children) self->children.push_back(export_array(child.layout(), child.children()));
  return Exported<ArrowArray, KeptBuffers>::seal(std::move(self), raw);
}

Column import_array(const ArrowArray& array, const Type& type, const std::shared_ptr<const void>& owner);

/// The children of a struct or a chunk, cut to its rows.
WEIR_APART std::vector<Column> import_fields(const ArrowArray& array, std::span<const Field> fields,
                                             const std::shared_ptr<const void>& owner) {
  if (array.n_children != static_cast<std::int64_t>(fields.size())) {
    throw bug("an array has " + std::to_string(array.n_children) + " children, where its schema has " +
              std::to_string(fields.size()));
  }
  std::vector<Column> columns;
  columns.reserve(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const ArrowArray& child = *array.children[i];
    if (child.length < array.offset + array.length)
      throw bug("the column " + quote(fields[i].name) + " is too short");
    columns.push_back(import_array(child, fields[i].type, owner));
    if (child.length != array.length) {
      columns.back() = columns.back().slice(static_cast<std::size_t>(array.offset),
                                            static_cast<std::size_t>(array.length));
    }
  }
  return columns;
}

WEIR_APART Column import_array(const ArrowArray& array, const Type& type,
                               const std::shared_ptr<const void>& owner) {
  const bool is_list = type.kind() == Kind::List;
  if (array.length < 0 || array.offset < 0 || array.n_buffers != buffer_count(type) ||
      (is_list && array.n_children != 1)) {
    throw bug("an array is not laid out as a " + type.to_string());
  }
  const auto size = static_cast<std::size_t>(array.length);
  if (size == 0 || array.null_count == array.length) return Column::nulls(type, size);
  Column::Layout layout;
  layout.type = type;
  layout.size = size;
  layout.offset = static_cast<std::size_t>(array.offset);
  layout.validity = array.null_count == 0 ? nullptr : static_cast<const std::uint8_t*>(array.buffers[0]);
  layout.owner = owner;
  if (type.kind() == Kind::Struct) {
    layout.children = import_fields(array, type.fields(), owner);
  } else {
    layout.values = array.buffers[1];
    if (!layout.values) throw bug("an array of " + type.to_string() + " has no values");
  }
  if (type.has_bytes()) layout.bytes = array.buffers[2] ? static_cast<const char*>(array.buffers[2]) : "";
  if (is_list) layout.children.push_back(import_array(*array.children[0], type.element(), owner));
  return Column(std::move(layout));
}

/// Arrow's arrays carry no types, so the other side would read a column of the wrong one out of its bounds.
WEIR_APART void check_types(const Chunk& chunk, const Schema& schema) {
  if (chunk.columns.size() != schema.size()) {
    throw bug("a chunk's count of columns is " + std::to_string(chunk.columns.size()) +
              ", and its output's " + std::to_string(schema.size()))
        .with_hint("declare those that it has, with setup.set_schema()");
  }
  for (std::size_t i = 0; i < schema.size(); ++i) {
    if (chunk[i].kind() == schema[i].type.kind() || chunk[i].layout().all_null) continue;
    if (chunk[i].type().has_bytes() && schema[i].type.has_bytes()) continue;
    throw bug("the column " + quote(schema[i].name) + " was declared as " + schema[i].type.to_string() +
              ", but made as " + chunk[i].type().to_string());
  }
}

}  // namespace detail

inline Owned<ArrowSchema> export_field(const Field& field) {
  return detail::export_field(field.name, field.type);
}

inline Owned<ArrowArray> export_column(const Column& column) {
  return detail::export_array(column.layout(), column.children());
}

WEIR_APART Owned<ArrowSchema> export_schema(const Schema& schema) {
  return detail::export_field("", Type::structure(schema));
}

WEIR_APART Schema import_schema(const ArrowSchema& schema) {
  const Type type = schema.release ? detail::import_type(schema) : Type();
  if (type.kind() != Kind::Struct) throw bug("a schema is not a struct of columns");
  return {type.fields().begin(), type.fields().end()};
}

WEIR_APART Owned<ArrowArray> export_chunk(const Chunk& chunk) {
  Column::Layout top;
  top.type = Kind::Struct;
  top.size = chunk.rows;
  return detail::export_array(top, chunk.columns);
}

/// Moves from `array`, which is released when the last column that shares its memory is gone.
WEIR_APART Chunk import_chunk(ArrowArray& array, const Schema& schema) {
  if (!array.release || array.length < 0 || array.offset < 0)
    throw bug("a chunk is released, or has a negative size");
  const auto owner = std::make_shared<Owned<ArrowArray>>(array);
  return {static_cast<std::size_t>((**owner).length), detail::import_fields(**owner, schema, owner)};
}

}  // namespace weir
