// How a type is spelt: `decimal(18,2)`, `list<text>`, `struct<id: int, "odd name": date>`.
#pragma once

#include <weir/type.hpp>

namespace weir {
namespace detail {

inline bool is_word_char(char c) {
  const char lower = ascii_lower(c);
  return (lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) > 127;
}

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : whole_(text), rest_(text) {}

  Type parse() {
    Type type = next(0);
    skip_spaces();
    if (!rest_.empty()) fail("its end");
    return type;
  }

 private:
  static constexpr int max_depth = 64;

  Type next(int depth) {
    if (depth > max_depth) throw mistake("the type " + quote(whole_) + " nests deeper than 64 levels");
    switch (const Kind kind = next_kind()) {
      case Kind::Decimal: {
        expect('(');
        const int precision = number();
        const int scale = take(',') ? number() : 0;
        expect(')');
        return Type::decimal(precision, scale);
      }
      case Kind::List: {
        expect('<');
        Type element = next(depth + 1);
        expect('>');
        return Type::list(std::move(element));
      }
      case Kind::Struct:
        return structure(depth);
      default:
        return kind;
    }
  }

  Type structure(int depth) {
    expect('<');
    std::vector<Field> fields;
    while (!take('>')) {
      if (!fields.empty()) expect(',');
      std::string name = field_name();
      for (const auto& field : fields) {
        if (field.name == name) throw mistake("the type " + quote(whole_) + " repeats " + quote(name));
      }
      expect(':');
      fields.push_back({std::move(name), next(depth + 1)});
    }
    return Type::structure(std::move(fields));
  }

  Kind next_kind() {
    const auto name = word("a type");
    for (std::size_t i = 0; i < kind_names.size(); ++i) {
      if (equal_ignoring_case(name, kind_names[i])) return static_cast<Kind>(i);
    }
    std::string_view meant = name;
    for (const auto& [elsewhere, ours] : {std::pair{"string", "text"},
                                          {"str", "text"},
                                          {"varchar", "text"},
                                          {"integer", "int"},
                                          {"bigint", "int"},
                                          {"double", "float"},
                                          {"real", "float"},
                                          {"boolean", "bool"},
                                          {"numeric", "decimal"},
                                          {"datetime", "timestamp"},
                                          {"blob", "binary"}}) {
      if (equal_ignoring_case(name, elsewhere)) meant = ours;
    }
    throw mistake(quote(name) + " is not a type")
        .with_hint(suggest(meant, {kind_names.begin(), kind_names.end()}));
  }

  std::string field_name() {
    if (!take('"')) return std::string(word("a name"));
    std::string name;
    while (true) {
      const auto end = rest_.find('"');
      if (end == std::string_view::npos) fail("a closing quote");
      name += rest_.substr(0, end);
      rest_.remove_prefix(end + 1);
      if (!rest_.starts_with('"')) return name;
      name += '"';
      rest_.remove_prefix(1);
    }
  }

  int number() {
    int value = 0;
    for (const char c : word("a number")) {
      if (c < '0' || c > '9' || value > 999) fail("a number up to 38");
      value = value * 10 + (c - '0');
    }
    return value;
  }

  std::string_view word(const char* wanted) {
    skip_spaces();
    std::size_t length = 0;
    while (length < rest_.size() && is_word_char(rest_[length])) ++length;
    if (length == 0) fail(wanted);
    const auto found = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return found;
  }

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool take(char c) {
    skip_spaces();
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char c) {
    if (!take(c)) fail(quote({&c, 1}));
  }

  [[noreturn]] void fail(const std::string& wanted) const {
    throw mistake(quote(whole_) + " is not a type: expected " + wanted +
                  (rest_.empty() ? " at the end" : " before " + quote(rest_)))
        .with_hint("types are spelt like int, decimal(18,2), list<text> and struct<id: int, name: text>");
  }

  std::string_view whole_;
  std::string_view rest_;
};

WEIR_APART std::string spell_field_name(const std::string& name) {
  if (!name.empty() && std::all_of(name.begin(), name.end(), is_word_char)) return name;
  std::string out = "\"";
  for (const char c : name) out.append(c == '"' ? 2 : 1, c);
  return out + '"';
}

}  // namespace detail

WEIR_APART Type Type::parse(std::string_view text) { return detail::TypeParser(text).parse(); }

WEIR_APART std::string Type::to_string() const {
  std::string out(kind_names[static_cast<std::size_t>(kind_)]);
  if (kind_ == Kind::Decimal)
    return out + "(" + std::to_string(precision_) + "," + std::to_string(scale_) + ")";
  if (kind_ == Kind::List) return out + "<" + element().to_string() + ">";
  if (kind_ != Kind::Struct) return out;
  out += '<';
  for (const auto& field : fields()) {
    if (&field != fields().data()) out += ", ";
    out += detail::spell_field_name(field.name) + ": " + field.type.to_string();
  }
  return out + '>';
}

}  // namespace weir
