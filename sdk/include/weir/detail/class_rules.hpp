// What the SDK asks of a component's class, each with a message that says what to write.
#pragma once

#include <weir/description.hpp>
#include <weir/detail/state_tables.hpp>
#include <weir/follow.hpp>
#include <weir/row_destination.hpp>
#include <weir/row_format.hpp>
#include <weir/row_source.hpp>
#include <weir/row_transform.hpp>

namespace weir::detail {

template <class T, class Base>
concept IsA = std::is_base_of_v<Base, T>;

/// The C table for T's kind, or void.
template <class T>
auto table_for() {
  if constexpr (IsA<T, Source> || IsA<T, RowSource>) {
    return std::type_identity<SourceTable>();
  } else if constexpr (IsA<T, Transform> || IsA<T, RowTransform>) {
    return std::type_identity<TransformTable>();
  } else if constexpr (IsA<T, Transaction>) {
    return std::type_identity<DestinationTable>();
  } else if constexpr (IsA<T, Action>) {
    return std::type_identity<ActionTable>();
  } else if constexpr (requires { typename T::template OwnTable<T>; }) {
    return std::type_identity<typename T::template OwnTable<T>>();  // A kind with a header of its own.
  } else {
    return std::type_identity<void>();
  }
}

template <class T>
using TableOf = typename decltype(table_for<T>())::type;

template <class T>
Description description_of() {
  constexpr bool describes = requires { Description(T::describe()); };
  static_assert(describes, "a component needs a public `static weir::Description describe()`");
  if constexpr (describes) return T::describe();
  return {"", ""};
}

template <class T>
constexpr void explain_abstract() {
  static_assert(!IsA<T, RowSource>, "a RowSource needs `void read(weir::SourceEmitter&) override`");
  static_assert(!IsA<T, RowTransform>,
                "a RowTransform needs `void process(weir::Row, weir::Emitter&) override`");
  static_assert(!IsA<T, RowDestination>, "a RowDestination needs `void write(const weir::Batch&) override`");
  static_assert(!IsA<T, RowFormat>,
                "a RowFormat needs `void encode_row(weir::Row, std::string&) const override`");
  static_assert(!IsA<T, Action>, "an Action needs `void run() override`");
  static_assert(IsA<T, RowSource> || IsA<T, RowTransform> || IsA<T, RowDestination> || IsA<T, RowFormat> ||
                    IsA<T, Action>,
                "this class lacks a function that its base has as `= 0`: mark yours `override` to see which");
}

template <class Given>
constexpr void explain_constructor() {
  static_assert(!std::is_same_v<Given, SourceSetup>,
                "a source needs a public constructor `(const weir::Options&, weir::SourceSetup&)`");
  static_assert(!std::is_same_v<Given, Setup>,
                "a transform needs a public constructor `(const weir::Options&, weir::Setup&)`");
  static_assert(!std::is_same_v<Given, DestinationSetup>,
                "a destination needs a public constructor `(const weir::Options&, weir::DestinationSetup&)`");
  static_assert(!std::is_same_v<Given, Services>,
                "it needs a public constructor `(const weir::Options&, weir::Services)`");
}

// A member that T inherits has the type of its base's. One that is private can't be looked at.
template <class T>
concept LacksSaveState = std::is_same_v<decltype(&T::save_state), decltype(&Source::save_state)>;
template <class T>
concept LacksStoreState = std::is_same_v<decltype(&T::store_state), decltype(&Transaction::store_state)>;
template <class T>
concept OwnsSaveState = std::is_same_v<decltype(&T::save_state), std::string (T::*)(std::uint64_t, bool)>;
template <class T>
concept OwnsStoreState = std::is_same_v<decltype(&T::store_state), bool (T::*)(const StateChange&)>;

template <class T>
concept MisspellsRemembers = requires(const Options& options, Services services) {
  std::optional<Remembering>(T::remember(options, services));
};

/// The static members are found by name, so one that is misspelt or mistyped would only be passed over.
template <class T>
constexpr void check_optional_members() {
  static_assert(
      !requires(const Options& options) { T::check(options); }, "check() takes the options and the Services");
  static_assert(Remembers<T> || !(requires { &T::remembers; } || MisspellsRemembers<T> || OwnsSaveState<T>),
                "a source with a state needs a public "
                "`static std::optional<weir::Remembering> remembers(const weir::Options&, weir::Services)`");
  static_assert(!(Remembers<T> && LacksSaveState<T>), "a Source that remembers overrides save_state()");
  static_assert(
      KeepsStates<T> || !(requires { &T::state_keeper; } || OwnsStoreState<T>),
      "a destination that keeps states needs a public "
      "`static std::unique_ptr<weir::StateKeeper> state_keeper(const weir::Options&, weir::Services)`");
  static_assert(!KeepsStates<T> || HasTarget<T>,
                "a destination that keeps states needs a public "
                "`static weir::WriteTarget target(const weir::Options&, weir::Services)`");
  static_assert(!(KeepsStates<T> && LacksStoreState<T>),
                "a destination with state_keeper() overrides store_state()");
}

/// Whether a T can be made. If not, a static_assert has said why.
template <class T, class... Extra>
constexpr bool is_sound() {
  if constexpr (std::is_void_v<TableOf<T>>) {
    static_assert(!std::is_void_v<TableOf<T>>, "a component derives from one of the SDK's base classes");
    return false;
  } else if constexpr (std::is_abstract_v<T>) {
    explain_abstract<T>();
    return false;
  } else if constexpr (!std::is_constructible_v<T, const Options&, typename TableOf<T>::Given&,
                                                const Extra&...>) {
    explain_constructor<typename TableOf<T>::Given>();
    return false;
  } else {
    check_optional_members<T>();
    return true;
  }
}

// Source with the mistakes below has always compiled. So each is a warning at most, and fails the job.

template <class T>
using TransformBase = std::conditional_t<IsA<T, Transform>, Transform, RowTransform>;
template <class T>
using FinishOutput = std::conditional_t<IsA<T, Transform>, TransformOutput, Emitter>;

template <class T>
concept InheritsFinish = std::is_same_v<decltype(&T::finish), decltype(&TransformBase<T>::finish)>;
template <class T>
concept OverridesFinish =
    !InheritsFinish<T> && std::is_convertible_v<decltype(&T::finish), void (T::*)(FinishOutput<T>&)>;
template <class T>
concept HidesFinish = requires(T& transform) { transform.finish(); } ||
                      requires(const T& transform, FinishOutput<T>& out) { transform.finish(out); };
template <class T>
concept ChecksAsAnObject = requires(T& object, const Options& options, Services services) {
  object.check(options, services);
} && !requires(const Options& options, Services services) { T::check(options, services); };

template <class T>
[[deprecated("this finish() is never called: take the output, as the base's does, and mark it `override`")]]
const char* hidden_finish() {
  return "its finish() would never be called, as it doesn't override that of its base";
}

template <class T>
[[deprecated("this check() is never called: make it static")]]
const char* check_on_an_object() {
  return "its check() would never be called, as it is not static";
}

/// Why the component must not be used, or null.
template <class T>
const char* flaw_of([[maybe_unused]] std::uint32_t flags) {
  if constexpr (ChecksAsAnObject<T>) return check_on_an_object<T>();
  if constexpr (std::is_same_v<TableOf<T>, TransformTable>) {
    if constexpr (requires { typename T::Gathering; }) {
      if ((flags & WEIR_STATELESS) != 0) return "a GatheringTransform holds rows, so it can't be stateless()";
    } else if constexpr (OverridesFinish<T>) {
      if ((flags & WEIR_STATELESS) != 0)
        return "its finish() would never be called, as it says that it is stateless: remove one of the two";
    } else if constexpr (HidesFinish<T>) {
      return hidden_finish<T>();
    }
  }
  return nullptr;
}

}  // namespace weir::detail
