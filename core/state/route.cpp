#include "state/route.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "hashing/digest.hpp"
#include "planning/blame.hpp"
#include "planning/table_names.hpp"
#include "planning/target.hpp"
#include "state/keeper.hpp"
#include "state/probe.hpp"

namespace weir::core {
namespace {

/// Marks a step and those that its rows reach as their main input.
std::vector<bool> steps_reached(const JobSpec& job, std::size_t position, const std::string& table = {}) {
  std::vector<bool> is_reached(job.steps.size());
  is_reached[position] = true;
  const auto brings_rows = [&](const Link& link) {
    const bool names_other_table =
        link.step == position && !table.empty() && !link.output.empty() && link.output != table;
    return link.side.empty() && is_reached[link.step] && !names_other_table;
  };
  for (const std::size_t i : job.upstream_first) {
    if (std::ranges::any_of(job.steps[i].links, brings_rows)) is_reached[i] = true;
  }
  return is_reached;
}

/// A URL without its user and its query. Even its path may be a secret, so only a checksum is given.
std::string mark_of_url(std::string_view url) {
  url = url.substr(0, url.find_first_of("?#"));
  url.remove_prefix(url.rfind('@') + 1);
  if (const auto scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(url.data()), url.size()));
}

std::string place_by_options(const StepSpec& destination, FileSystem& file_system) {
  const Setting* path = destination.options.find("path");
  std::string place = path ? file_system.identity(path->text).value_or(path->text) : destination.info.name;
  if (const Setting* url = destination.options.find("url")) place += " " + mark_of_url(url->text);
  if (const Setting* table = destination.options.find("table")) place += " " + table->text;
  return place;
}

RouteEnd route_end(Session& session, const StepSpec& destination, const StepSpec* table_source) {
  const bool is_copy = table_source && destination.is_template;
  RouteEnd end{is_copy ? copy_for(destination, table_source->table) : destination};
  blaming(destination, [&] {
    if (is_copy) {
      end.step.schema = table_source->schema;
      fill_in_table(end.step);
    }
    const StepProbe probe(session, end.step);
    const std::optional<WriteTarget> described = described_target(probe.instance);
    end.target =
        described.value_or(WriteTarget{.table = place_by_options(end.step, session.files(end.step.storage))});
    end.is_database = keeps_states(end.step);
  });
  return end;
}

}  // namespace

Route route_from(Session& session, const JobSpec& job, std::size_t position, const StepSpec& source) {
  const std::string& output = source.table;
  const std::vector<bool> is_reached = steps_reached(job, position, output);
  Route route;
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    const StepSpec& step = job.steps[i];
    for (const Link& link : step.links) {
      if (!is_reached[link.step]) continue;
      if (link.step == position && !output.empty() && !link.output.empty() && link.output != output) continue;
      if (!link.side.empty()) route.side_reader = &step;
      if (link.every_output && (link.step != position || output.empty())) route.is_open_ended = true;
    }
    if (is_reached[i] && step.info.role == Role::Transform) route.transforms.push_back(&step);
    if (step.info.role != Role::Destination) continue;
    const StepSpec* table_source = output.empty() || route.is_open_ended ? nullptr : &source;
    if (is_reached[i]) route.ends.push_back(route_end(session, step, table_source));
    if (route.home || !keeps_states(step)) continue;
    route.home = is_reached[i] ? route.ends.back() : route_end(session, step, table_source);
  }
  return route;
}

std::vector<std::string> state_names(const StepSpec& source, const Remembering& said, const Route& route) {
  std::vector<std::string> names;
  std::size_t at_home = 0;
  // The tables of a file source have one path.
  const std::string identity = source.files ? said.identity + " " + source.table : said.identity;
  for (const RouteEnd& end : route.ends) {
    const bool is_at_home = end.is_database && route.is_at_home(end.target);
    const bool names_database = !is_at_home && !end.target.database.empty();
    const std::string place = (names_database ? end.target.database + " " : "") + end.target.table;
    const auto at = is_at_home ? names.begin() + static_cast<std::ptrdiff_t>(at_home) : names.end();
    names.insert(at, storable(fmt::format("{} {}{}{}", source.info.name, identity, destination_mark, place)));
    if (is_at_home) ++at_home;
  }
  if (names.empty()) names.push_back(storable(source.info.name + " " + identity));
  return names;
}

void find_owner(Session& session, const JobSpec& job) {
  std::optional<std::string> home;
  std::string written = job.state.name;
  for (const StepSpec& step : job.steps) {
    if (step.info.role != Role::Destination) continue;
    const RouteEnd end = route_end(session, step, nullptr);
    if (!home && end.is_database) home = end.target.database;
    written += "\n" + end.target.table;
  }
  const std::string& file = job.state.path;
  if (!home && !file.empty()) home = session.files().identity(file).value_or(file);
  constexpr std::size_t digits = 8;
  session.rounds.home = digest_of(home.value_or("")).hex().substr(0, digits);
  session.rounds.job = digest_of(written).hex().substr(0, digits);
}

bool feeds_destination(const JobSpec& job, std::size_t position) {
  const std::vector<bool> is_reached = steps_reached(job, position);
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    if (is_reached[i] && job.steps[i].info.role == Role::Destination) return true;
  }
  return false;
}

}  // namespace weir::core
