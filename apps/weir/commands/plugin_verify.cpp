// The checks are another program's, weir-verify. This reads the command line and hands over to it.
#include <array>
#include <weir/endpoint.hpp>

#include "commands/commands.hpp"
#include "native/program.hpp"
#include "running.hpp"

namespace weir::app {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t default_timeout = 30;
constexpr std::uint64_t longest_timeout = 86'400;
constexpr std::uint64_t max_sample_bytes = std::uint64_t{4} << 20;

void require_regular_file(const std::string& path) {
  const fs::file_type type = type_of_file(path);
  if (type == fs::file_type::not_found) throw failure("there is no such file").in_file(path);
  if (type != fs::file_type::regular) throw failure("it is not a regular file").in_file(path);
}

/// The sample's path; then the library and the name of the installed source that reads it.
std::array<std::string, 3> find_sample(const std::string& sample, const Arguments& arguments) {
  require_regular_file(sample);
  if (fs::file_size(sample) > max_sample_bytes) {
    throw mistake("a sample may have 4 MiB at most")
        .in_file(sample)
        .with_hint("it is read many times over; cut it short");
  }
  const std::string path = fs::absolute(sample).string();
  const Host host(plugin_dirs(arguments));
  const Endpoint source = source_at(host, path);
  // A sample that no installed source reads is only for the plugin's own.
  if (!source.report.ok() || !source.found.info->is(WEIR_FILES)) return {path};
  return {path, source.found.file->path.string(), source.found.info->name};
}

int verify(const Arguments& arguments) {
  const std::string& library = arguments.operands()[0];
  require_regular_file(library);
  const auto options = arguments.pairs("option");
  const std::uint64_t timeout =
      std::min(arguments.number("timeout", 1).value_or(default_timeout), longest_timeout);
  std::array<std::string, 3> sample;
  if (arguments.has("sample")) sample = find_sample(*arguments.text("sample"), arguments);

  // In the order of apps/verify/request.hpp, with no one check or component asked for.
  std::vector<std::string> request{fs::absolute(library).lexically_normal().string(),
                                   arguments.text("only").value_or("")};
  request.insert(request.end(), sample.begin(), sample.end());
  const std::string place = arguments.text("at").value_or("");
  const bool is_archive = !place.empty() && place.find("://") == std::string::npos;
  if (is_archive) require_regular_file(place);
  request.push_back(is_archive ? fs::absolute(place).string() : place);
  request.insert(request.end(), {arguments.has("allow-effects") ? "1" : "0",
                                 arguments.has("strict") ? "1" : "0", std::to_string(timeout), "", "0"});
  for (const auto& [key, value] : options) request.insert(request.end(), {key, value});
  if (logs_as_json()) request.insert(request.begin(), json_log_flag);
  native::become(install_prefix() / "lib/weir" / WEIR_VERIFIER_NAME, std::move(request));
}

}  // namespace

Command plugin_verify_command() {
  return {"plugin verify",
          {"FILE"},
          "Checks a plugin library against the SDK's contract.\n"
          "Each component is run in a scratch folder, on rows made up to suit its example. A check that "
          "can't be run is listed as skipped, with the reason. The exit status is 1 if any fails.",
          {{"allow-effects", "", "Also runs the components that have outside effects."},
           {"option", "KEY=VALUE", "Sets an option of each component that has it, in place of its example's.",
            'o', true},
           {"sample", "FILE", "Gives this file to the sources, and its rows to the other components."},
           {"at", "URL", "Tries a file system here: a folder to read and write in, a file, or an archive."},
           {"strict", "", "Fails on a warning or a skipped check too."},
           {"only", "NAME", "Checks only the components of this name."},
           {"timeout", "SECONDS", "Takes a check that lasts longer for a hang. The default is 30."}},
          {"weir plugin verify build/acme.so", "weir plugin verify acme.so --sample orders.acme",
           "weir plugin verify acme.so --allow-effects -o url=http://localhost:8080/test"},
          verify};
}

}  // namespace weir::app
