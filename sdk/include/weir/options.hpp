// A step's options and the job's parameters, as a component reads them.
#pragma once

#include <weir/abi/plugin.h>

#include <charconv>
#include <cstdlib>
#include <optional>
#include <span>
#include <weir/detail/boundary.hpp>

namespace weir {

// The types that an option can be declared and read as, besides bool, std::int64_t, double and std::string.
template <class T>
using List = std::vector<T>;
template <class T>
using Map = std::vector<std::pair<std::string, T>>;  // In the order written.
using TextList = List<std::string>;
using TextMap = Map<std::string>;
struct Size {
  std::uint64_t bytes = 0;
};
struct JsonText {
  std::string text;
};

/// The key or the text of a weir_value.
inline std::string_view view_of(weir_text text) { return detail::from_c(text); }

namespace detail {

/// How options of type T are declared and read.
template <class T>
struct OptionType {
  static_assert(
      sizeof(T) == 0,
      "an option is a bool, a std::int64_t, a double, a std::string, a weir::Size, a weir::JsonText, "
      "or a weir::List or weir::Map of those");
};

template <class Number>
Number read_number(const weir_value& value) {
  Number number{};
  const auto [end, error] = std::from_chars(value.text.data, value.text.data + value.text.size, number);
  if (error != std::errc() || end != value.text.data + value.text.size) {
    throw mistake(quote(from_c(value.text)) + " is not a number").in_option(from_c(value.key));
  }
  return number;
}

template <>
struct OptionType<bool> {
  static std::string name() { return "bool"; }
  static bool read(const weir_value& value) { return from_c(value.text) == "true"; }
};
template <>
struct OptionType<std::int64_t> {
  static std::string name() { return "int"; }
  static std::int64_t read(const weir_value& value) { return read_number<std::int64_t>(value); }
};
template <>
struct OptionType<double> {
  static std::string name() { return "float"; }
  WEIR_APART static double read(const weir_value& value) {
    // strtod follows the locale's decimal point, so the number is given to it without one.
    std::string text(from_c(value.text));
    const std::size_t e = std::min(text.find_first_of("eE"), text.size());
    long exponent = e < text.size() ? std::strtol(&text[e + 1], nullptr, 10) : 0;
    text.resize(e);
    if (const std::size_t point = text.find('.'); point != std::string::npos) {
      exponent -= static_cast<long>(e - point - 1);
      text.erase(point, 1);
    }
    return std::strtod((text + "e" + std::to_string(exponent)).c_str(), nullptr);
  }
};
template <>
struct OptionType<std::string> {
  static std::string name() { return "text"; }
  static std::string read(const weir_value& value) { return std::string(from_c(value.text)); }
};
template <>
struct OptionType<Size> {
  static std::string name() { return "size"; }
  static Size read(const weir_value& value) { return {read_number<std::uint64_t>(value)}; }
};
template <>
struct OptionType<JsonText> {
  static std::string name() { return "json"; }
  static JsonText read(const weir_value& value) { return {std::string(from_c(value.text))}; }
};
template <class T>
struct OptionType<std::vector<T>> {
  static std::string name() { return "list<" + OptionType<T>::name() + ">"; }
  static List<T> read(const weir_value& value) {
    List<T> items;
    for (const auto& item : std::span(value.items, value.item_count))
      items.push_back(OptionType<T>::read(item));
    return items;
  }
};
template <class T>
struct OptionType<std::vector<std::pair<std::string, T>>> {
  static std::string name() { return "map<" + OptionType<T>::name() + ">"; }
  static Map<T> read(const weir_value& value) {
    Map<T> items;
    for (const auto& item : std::span(value.items, value.item_count)) {
      items.emplace_back(from_c(item.key), OptionType<T>::read(item));
    }
    return items;
  }
};

}  // namespace detail

/// A map of named values. It stays valid as long as the component does.
class Options {
 public:
  explicit Options(const weir_value& map) : items_(map.items, map.item_count) {}
  /// Those of a component, which can tell a name that it has misspelt.
  Options(const weir_value& map, const weir_component& component, const weir_host& host)
      : items_(map.items, map.item_count), component_(&component), host_(&host) {}

  /// Every entry as the host gave it. A parameter's kind and exact digits are found here.
  std::span<const weir_value> entries() const { return items_; }

  WEIR_APART const weir_value* entry(std::string_view name) const {
    for (const auto& item : items_) {
      if (detail::from_c(item.key) == name) return &item;
    }
    return nullptr;
  }

  /// The entry that a `:name` in the user's code stands for, where these are the job's parameters.
  WEIR_APART const weir_value& parameter(std::string_view name) const {
    if (const weir_value* value = entry(name)) return *value;
    const TextList known = names();
    throw mistake("there is no parameter " + quote(name))
        .with_hint(known.empty() ? "declare it in the job's \"params\"" : suggest(name, known));
  }

  bool has(std::string_view name) const { return asked_for(name) != nullptr; }

  /// An option that may be absent. Any scalar can be read as std::string, as it was written.
  template <class T>
  std::optional<T> find(std::string_view name) const {
    const weir_value* value = asked_for(name);
    return value ? std::optional<T>(detail::OptionType<T>::read(*value)) : std::nullopt;
  }

  /// An option that is required or has a default.
  template <class T>
  T get(std::string_view name) const {
    return detail::OptionType<T>::read(required(name));
  }

 private:
  const weir_value* asked_for(std::string_view name) const {
    const weir_value* value = entry(name);
#ifndef WEIR_UNCHECKED
    if (!value && component_) warn_if_misspelt(name);
#endif
    return value;
  }

  /// It is no error, since code that several components share may well ask for what only some declare.
  WEIR_APART void warn_if_misspelt(std::string_view name) const {
    for (const weir_option* const* option = component_->options; *option; ++option) {
      if (name == (*option)->name) return;
    }
    const auto meant = likely_meant(name, names());
    if (!meant) return;
    const std::string message = "its code asks for an option " + quote(name) +
                                " that it doesn't declare, and may so ignore " + quote(*meant);
    host_->log(host_, WEIR_LOG_WARNING, detail::to_c(message));
  }

  WEIR_APART TextList names() const {
    TextList all;
    for (const auto& item : items_) all.emplace_back(view_of(item.key));
    return all;
  }

  WEIR_APART const weir_value& required(std::string_view name) const {
    if (const weir_value* value = entry(name)) return *value;
    throw mistake("the option " + quote(name) + " is missing");
  }

  std::span<const weir_value> items_;
  const weir_component* component_ = nullptr;
  const weir_host* host_ = nullptr;
};

/// Gives what `body` gives, and blames the option `name` for an error in it that blames no other.
template <class Body>
decltype(auto) for_option(std::string_view name, Body body) {
  try {
    return body();
  } catch (Error& error) {
    if (error.option.empty()) error.option = name;
    throw;
  }
}

}  // namespace weir
