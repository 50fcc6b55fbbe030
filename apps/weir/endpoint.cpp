#include "endpoint.hpp"

#include <weir/error.hpp>

namespace weir::app {
namespace {

Endpoint with_options(Endpoint endpoint, const Arguments& arguments, const std::string& flag) {
  if (endpoint.report.status == Status::Failed) throw failure(endpoint.report.error());
  if (!endpoint.report.ok()) throw mistake(endpoint.report.error());
  for (auto& [key, value] : arguments.pairs(flag)) endpoint.set(key, std::move(value));
  return endpoint;
}

}  // namespace

Endpoint source_given(const Host& host, const std::string& location, const Arguments& arguments) {
  const std::optional<std::string> named = arguments.text("from");
  const bool wants_changes = arguments.has("changes") && !named;
  return with_options(wants_changes ? changes_at(host, location) : source_at(host, location, named),
                      arguments, "input");
}

Endpoint destination_given(const Host& host, const std::string& location, const Arguments& arguments) {
  return with_options(destination_at(host, location, arguments.text("to")), arguments, "output");
}

}  // namespace weir::app
