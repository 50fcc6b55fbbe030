// What a component says of itself. Validation, help and the reference pages all come from this.
#pragma once

#include <weir/abi/plugin.h>

#include <weir/options.hpp>

namespace weir {

class Component;

namespace detail {

enum class Shards : std::uint8_t { No, ByItself, ByFile };

/// What a description says that decides which optional tables its component has.
struct Abilities {
  Shards shards = Shards::No;
};

}  // namespace detail

class Description {
 public:
  /// The first line of `help` is a summary.
  Description(std::string name, std::string help) : name_(std::move(name)), help_(std::move(help)) {}

  /// A required option. `T` is one of the types in options.hpp.
  template <class T>
  Description& option(const char* name, const char* help) {
    return add(name, detail::OptionType<T>::name(), help, WEIR_OPTION_REQUIRED, nullptr);
  }
  /// An option with a default, spelt as on the command line.
  template <class T>
  Description& option(const char* name, const char* help, const char* default_value) {
    return add(name, detail::OptionType<T>::name(), help, 0, default_value);
  }
  template <class T>
  Description& option(const char* name, const char* help, int default_value) = delete;  // Write "0", not 0.
  /// An option that may be absent.
  template <class T>
  Description& optional(const char* name, const char* help) {
    return add(name, detail::OptionType<T>::name(), help, 0, nullptr);
  }

  // These qualify the option declared last; see weir_option.
  Description& secret() { return add_flag(last_option().flags, WEIR_OPTION_SECRET); }
  Description& code() { return add_flag(last_option().flags, WEIR_OPTION_CODE); }
  Description& by_column() { return add_flag(last_option().flags, WEIR_OPTION_BY_COLUMN); }
  Description& qualified() { return add_flag(last_option().flags, WEIR_OPTION_QUALIFIED); }
  Description& is_key() { return add_flag(last_option().flags, WEIR_OPTION_KEY); }
  Description& names_table() { return add_flag(last_option().flags, WEIR_OPTION_TABLE); }
  Description& choices(TextList words) { return set(last_option().choices, std::move(words)); }

  /// A JSON object of options.
  Description& example(std::string json) { return set(example_, std::move(json)); }
  Description& extensions(TextList dotted) { return set(extensions_, std::move(dotted)); }
  Description& schemes(TextList names) { return set(schemes_, std::move(names)); }

  // See the flags in abi/plugin.h.
  Description& has_effects() { return add_flag(flags_, WEIR_EFFECTS); }
  Description& stateless() { return add_flag(flags_, WEIR_STATELESS); }
  Description& limits() { return add_flag(flags_, WEIR_LIMITS); }
  Description& uses_files() { return add_flag(flags_, WEIR_FILES); }
  Description& reads_text() { return add_flag(flags_, WEIR_TEXT); }
  Description& writes_text() { return add_flag(flags_, WEIR_TEXT); }
  Description& appends() { return add_flag(flags_, WEIR_APPENDS); }
  Description& lists_tables() { return add_flag(flags_, WEIR_TABLES); }
  Description& shares_file() { return add_flag(flags_, WEIR_SHARES_FILE); }
  Description& spills() { return add_flag(flags_, WEIR_SPILLS); }
  Description& no_repeats() { return add_flag(flags_, WEIR_NO_REPEATS); }

  // For `weir plan`; see abi/shards.h. A stateless transform and a file destination need neither.
  /// A source that cuts its input into parts (see shards.hpp), or a destination that has record().
  Description& shards() { return set(abilities_.shards, detail::Shards::ByItself); }
  /// A source of files that can be given any run of them, and declares the same columns for each. It gives
  /// its rows' positions within their own file.
  Description& shards_by_file() { return set(abilities_.shards, detail::Shards::ByFile); }

 private:
  friend class Component;

  struct Option {
    std::string name, type, help;
    std::uint32_t flags;
    std::optional<std::string> default_value;
    TextList choices;
  };

  WEIR_APART Description& add(const char* name, std::string type, const char* help, std::uint32_t flags,
                              const char* fallback) {
    options_.push_back({name, std::move(type), help, flags, std::nullopt, {}});
    if (fallback) options_.back().default_value = fallback;
    return *this;
  }

  /// A description can't throw, as all of its plugin would be lost. So its component fails when it is used.
  WEIR_APART Option& last_option() {
    if (!options_.empty()) return options_.back();
    flaw_ = "its description qualifies an option, as secret() does, before it has declared one";
    return stray_;
  }

  Description& add_flag(std::uint32_t& flags, std::uint32_t flag) { return set(flags, flags | flag); }

  template <class T>
  Description& set(T& member, T value) {
    member = std::move(value);
    return *this;
  }

  std::string name_, help_, example_;
  std::uint32_t flags_ = 0;
  detail::Abilities abilities_;
  std::vector<Option> options_;
  Option stray_{};
  const char* flaw_ = nullptr;
  TextList extensions_, schemes_;
};

}  // namespace weir
