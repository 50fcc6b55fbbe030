// A class of the SDK, dressed as the C struct that the host sees.
#pragma once

#include <deque>
#include <weir/description.hpp>
#include <weir/detail/class_rules.hpp>
#include <weir/detail/optional_tables.hpp>
#include <weir/row_destination.hpp>
#include <weir/row_source.hpp>
#include <weir/row_transform.hpp>
#include <weir/text_format.hpp>

namespace weir {

namespace detail {

template <class T, class Table>
const void* functions_of() {
  if constexpr (Table::kind == WEIR_TRANSFORM) {
    if constexpr (InheritsFinish<T>) return Table::table(/*finishes=*/false);
  }
  return Table::table();
}

template <class T>
void add_what_its_base_needs([[maybe_unused]] Description& description) {
  if constexpr (IsA<T, TextFormat>) description.uses_files();
  if constexpr (requires { typename T::TextOptions; }) T::TextOptions::add_to(description);
}

/// Wraps a row-at-a-time object so that it takes chunks.
template <class T, class SetupType>
auto at_chunk_level(std::unique_ptr<T> object, [[maybe_unused]] SetupType& setup) {
  if constexpr (std::is_base_of_v<RowSource, T>) {
    return std::make_unique<RowSourceAdapter>(std::move(object), setup, Remembers<T>);
  } else if constexpr (std::is_base_of_v<RowTransform, T>) {
    return std::make_unique<RowTransformAdapter>(std::move(object), setup);
  } else if constexpr (std::is_base_of_v<RowDestination, T>) {
    return std::make_unique<RowDestinationAdapter>(std::move(object), setup);
  } else {
    return object;
  }
}

}  // namespace detail

class Component {
  struct Key {};  // Keeps the constructor for of().
  using Create = std::function<std::unique_ptr<detail::Instance>(Options, Services)>;

 public:
  /// The component that class T describes. Its constructor is given the options, the setup and then a copy of
  /// `extra`. If T has `static void check(const Options&, Services)`, that runs while the job is validated,
  /// before any action or input.
  template <class T, class... Extra>
  static std::shared_ptr<const Component> of(Description description, Extra... extra) {
    // Nothing more is compiled for a class that is wrong, so that its one error stands alone.
    if constexpr (detail::is_sound<T, Extra...>()) {
      using Table = detail::TableOf<T>;
      detail::add_what_its_base_needs<T>(description);
      typename Table::Make make = [extra...](const Options& options, auto& setup) {
        return detail::at_chunk_level(std::make_unique<T>(options, setup, extra...), setup);
      };
      const char* flaw = description.flaw_ ? description.flaw_ : detail::flaw_of<T>(description.flags_);
      Create create = [make = std::move(make), flaw](Options options, Services services) {
        if (flaw) throw bug(flaw);
        if constexpr (requires { T::check(options, services); }) T::check(options, services);
        return std::make_unique<typename Table::InstanceOf>(options, services, make);
      };
      auto optional_tables = detail::optional_tables_of<T, Table::kind>(description.abilities_);
      return std::make_shared<Component>(Key(), std::move(description), Table::kind,
                                         detail::functions_of<T, Table>(), std::move(optional_tables),
                                         std::move(create));
    } else {
      return nullptr;
    }
  }

  WEIR_APART Component(Key /*key*/, Description&& description, std::uint32_t kind, const void* table,
                       std::vector<detail::OptionalTable>&& optional_tables, Create&& create)
      : description_(std::move(description)),
        create_(std::move(create)),
        optional_tables_(std::move(optional_tables)) {
    for (const auto& option : description_.options_) {
      options_.push_back({sizeof(weir_option), option.name.c_str(), option.type.c_str(), option.help.c_str(),
                          option.flags, option.default_value ? option.default_value->c_str() : nullptr,
                          list(option.choices)});
      option_pointers_.push_back(&options_.back());
    }
    option_pointers_.push_back(nullptr);
    raw_.size = sizeof raw_;
    raw_.kind = kind;
    raw_.flags = description_.flags_;
    raw_.name = description_.name_.c_str();
    raw_.help = description_.help_.c_str();
    raw_.example = description_.example_.empty() ? nullptr : description_.example_.c_str();
    raw_.options = option_pointers_.data();
    raw_.extensions = list(description_.extensions_);
    raw_.schemes = list(description_.schemes_);
    raw_.create = create_instance;
    raw_.destroy = [](void* self) {
      std::default_delete<detail::Instance>()(static_cast<detail::Instance*>(self));
    };
    raw_.table = table;
    raw_.extension = find_extension;
    raw_.data = this;
  }
  Component(const Component&) = delete;
  Component& operator=(const Component&) = delete;

  const weir_component& raw() const { return raw_; }

 private:
  static weir_status create_instance(const weir_component* component, const weir_host* host,
                                     const weir_value* options, void** self, weir_error* error) {
    const auto& create = static_cast<const Component*>(component->data)->create_;
    return detail::guard(
        error, [&] { *self = create(Options(*options, *component, *host), Services(*host)).release(); });
  }

  static const void* find_extension(const weir_component* component, const char* name) {
    for (const auto& optional : static_cast<const Component*>(component->data)->optional_tables_) {
      if (std::string_view(name) == optional.name) return optional.table;
    }
    return nullptr;
  }

  WEIR_APART const char* const* list(const TextList& words) {
    auto& pointers = lists_.emplace_back();
    for (const auto& word : words) pointers.push_back(word.c_str());
    pointers.push_back(nullptr);
    return pointers.data();
  }

  Description description_;
  Create create_;
  std::vector<detail::OptionalTable> optional_tables_;
  std::deque<std::vector<const char*>> lists_;
  std::deque<weir_option> options_;
  std::vector<const weir_option*> option_pointers_;
  weir_component raw_{};
};

}  // namespace weir
