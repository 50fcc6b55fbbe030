// A value in a job: what JSON can hold, and where in the job file it stands.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <weir/export.hpp>

namespace weir {

/// In a job file, from 1. Zero for a value that was made in C++.
struct Place {
  std::uint32_t line = 0;
  std::uint32_t column = 0;  // In bytes.
};

struct Setting;
using Settings = std::initializer_list<std::pair<std::string_view, Setting>>;

struct Setting {
  enum class Form : std::uint8_t {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
    Word,  // Text as on a command line: it is read by the type of the option that it is given to.
  };

  Setting() = default;
  Setting(Form form_, std::string text_) : form(form_), text(std::move(text_)) {}
  Setting(std::string value) : Setting(Form::String, std::move(value)) {}
  Setting(const char* value) : Setting(Form::String, value) {}
  Setting(bool value) : Setting(Form::Boolean, value ? "true" : "false") {}
  WEIR_CORE_API Setting(double value);
  template <std::integral Number>
  Setting(Number value) : Setting(Form::Number, std::to_string(value)) {}

  static Setting word(std::string value) { return {Form::Word, std::move(value)}; }
  WEIR_CORE_API static Setting list(std::vector<Setting> items);
  WEIR_CORE_API static Setting map(Settings entries = {});
  /// From JSON as a job file has it. Nothing if it is not that.
  WEIR_CORE_API static std::optional<Setting> parse(std::string_view json);

  /// A map's entry, or null.
  WEIR_CORE_API const Setting* find(std::string_view name) const;
  /// A map's entry, added if it is missing. Whatever else this was, it becomes a map.
  WEIR_CORE_API Setting& operator[](std::string_view name);
  /// Sets a map's entry.
  WEIR_CORE_API void set(std::string_view name, Setting value);

  WEIR_CORE_API std::string to_json() const;

  Form form = Form::Null;
  std::string text;  // A number keeps every digit.
  std::vector<Setting> items;
  std::string key;  // Of an entry of a map.
  Place place;
  Place key_place;
  /// Of a YAML scalar with no quotes: how it is spelt. An option reads that by its own type.
  std::string plain = {};
};

}  // namespace weir
