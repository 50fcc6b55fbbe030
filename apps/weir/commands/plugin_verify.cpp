#include <weir/error.hpp>

#include "commands/commands.hpp"
#include "endpoint.hpp"
#include "platform/descriptor.hpp"
#include "running.hpp"
#include "verifying/verifier.hpp"

namespace weir::app {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t default_timeout = 30;
constexpr std::uint64_t longest_timeout = 86'400;
constexpr std::uint64_t max_sample_bytes = std::uint64_t{4} << 20;

core::FileFacts regular_file(const std::string& path) {
  const auto facts = core::file_facts(path);
  if (!facts || !facts->is_regular)
    throw failure(facts ? "it is not a regular file" : "there is no such file").in_file(path);
  return *facts;
}

/// A sample that no installed source reads is only for the plugin's own.
void find_sample_source(verifying::Request& request, const Arguments& arguments) {
  const core::Catalog catalog(plugin_dirs(arguments));
  try {
    const auto& entry =
        catalog.find(core::Role::Source, source_at(request.sample.string(), catalog, arguments).component);
    if (!entry.info->is(WEIR_FILES)) return;
    request.sample_library = entry.file->path;
    request.sample_source = entry.info->name;
  } catch (const Error& error) {
    if (error.fault != Fault::Mistake) throw;
  }
}

int verify(const Arguments& arguments) {
  regular_file(arguments.operands()[0]);
  verifying::Request request{.library = fs::absolute(arguments.operands()[0]).lexically_normal(),
                             .only = arguments.text("only").value_or(""),
                             .options = arguments.pairs("option"),
                             .allows_effects = arguments.has("allow-effects"),
                             .timeout = std::chrono::seconds(std::min(
                                 arguments.number("timeout", 1).value_or(default_timeout), longest_timeout))};
  if (const auto sample = arguments.text("sample")) {
    if (regular_file(*sample).size > max_sample_bytes)
      throw mistake("a sample may have 4 MiB at most")
          .in_file(*sample)
          .with_hint("it is read many times over; cut it short");
    request.sample = fs::absolute(*sample);
    find_sample_source(request, arguments);
  }
  return verifying::verify(std::move(request));
}

}  // namespace

Command plugin_verify_command() {
  return {"plugin verify",
          {"FILE"},
          "Checks a plugin library against the SDK's contract.\n"
          "Each component is run in a scratch folder, on rows made up to suit its example. A check that "
          "can't be run is "
          "listed as skipped, with the reason. The exit status is 1 if any fails.",
          {{"allow-effects", "", "Also runs the components that have outside effects."},
           {"option", "KEY=VALUE", "Sets an option of each component that has it, in place of its example's.",
            'o', true},
           {"sample", "FILE", "Gives this file to the sources, and its rows to the other components."},
           {"only", "NAME", "Checks only the components of this name."},
           {"timeout", "SECONDS", "Takes a check that lasts longer for a hang. The default is 30."}},
          {"weir plugin verify build/acme.so", "weir plugin verify acme.so --sample orders.acme",
           "weir plugin verify acme.so --allow-effects -o url=http://localhost:8080/test"},
          verify};
}

}  // namespace weir::app
