// Lambdas and classes of your own as steps and actions.
//
// A step's lambda is given the setup, once for each run, and returns the function that handles the rows.
// State that lives in that function belongs to one run alone.
#pragma once

#include <weir/component.hpp>
#include <weir/job.hpp>

namespace weir {
namespace detail {

template <class Base, class SetupType, class Prepare>
struct Prepared : Base {
  Prepared(const Options& /*options*/, SetupType& setup, const Prepare& prepare) : function(prepare(setup)) {}
  std::invoke_result_t<const Prepare&, SetupType&> function;
};

template <class Prepare>
struct LambdaSource : Prepared<RowSource, SourceSetup, Prepare> {
  using LambdaSource::Prepared::Prepared;
  void read(SourceEmitter& out) override { this->function(out); }
};

template <class Prepare>
struct RememberingLambdaSource final : LambdaSource<Prepare> {
  using LambdaSource<Prepare>::LambdaSource;
  static std::optional<Remembering> remembers(const Options& options, Services /*services*/) {
    return Remembering{options.get<std::string>("identity")};
  }
};

template <class Prepare>
struct LambdaTransform final : Prepared<RowTransform, Setup, Prepare> {
  using LambdaTransform::Prepared::Prepared;
  void process(Row row, Emitter& out) override { this->function(row, out); }
};

template <class Prepare>
struct LambdaDestination final : Prepared<RowDestination, DestinationSetup, Prepare> {
  LambdaDestination(const Options& options, DestinationSetup& setup, const Prepare& prepare)
      : LambdaDestination::Prepared(options, setup, prepare), services(setup.services()) {}
  void write(const Batch& batch) override {
    services.published();
    this->function(batch);
  }
  Services services;
};

template <class Function>
struct LambdaAction final : Action {
  LambdaAction(const Options& /*options*/, Services /*services*/, Function function_)
      : function(std::move(function_)) {}
  void run() override { function(); }
  Function function;
};

}  // namespace detail

/// A class written as for a plugin. Its constructor gets copies of `extra` after the options and the setup.
template <class T, class... Extra>
OwnComponent component(Extra... extra) {
  return Component::of<T>(detail::description_of<T>(), std::move(extra)...);
}

/// `prepare(SourceSetup&)` returns a `void(SourceEmitter&)`.
template <class Prepare>
OwnComponent source(Prepare prepare) {
  return Component::of<detail::LambdaSource<Prepare>>({"source", ""}, std::move(prepare));
}

/// The same for one that gives only what is new: it goes on from setup.state(), and calls out.remember().
/// `identity` says what it reads, and its state is found by that.
template <class Prepare>
OwnComponent remembering_source(const std::string& identity, Prepare prepare) {
  Description description("source", "");
  description.option<std::string>("identity", "What it reads.", identity.c_str());
  return Component::of<detail::RememberingLambdaSource<Prepare>>(std::move(description), std::move(prepare));
}

/// `prepare(Setup&)` returns a `void(Row, Emitter&)`, which sees every row in order.
template <class Prepare>
OwnComponent transform(Prepare prepare) {
  return Component::of<detail::LambdaTransform<Prepare>>({"transform", ""}, std::move(prepare));
}

/// `prepare(DestinationSetup&)` returns a `void(const Batch&)`. What it has been given can't be taken back;
/// for commit and abort, write a RowDestination.
template <class Prepare>
OwnComponent destination(Prepare prepare) {
  return Component::of<detail::LambdaDestination<Prepare>>({"destination", ""}, std::move(prepare));
}

/// `function` is a `void()`.
template <class Function>
OwnComponent action(Function function) {
  return Component::of<detail::LambdaAction<Function>>({"action", ""}, std::move(function));
}

}  // namespace weir
