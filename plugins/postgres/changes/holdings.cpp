#include "postgres/changes/holdings.hpp"

#include <fmt/core.h>

#include "postgres/changes/publication.hpp"
#include "postgres/changes/slot.hpp"
#include "postgres/changes/table_state.hpp"
#include "postgres/connection.hpp"

namespace weir::pg {
namespace {

struct HeldNames {
  std::set<std::string> slots;
  std::set<std::string> publications;
};

/// A first run that was killed has left no state, so its names are worked out as it did.
HeldNames held_names(const Client& client, const ChangeOptions& options, const HoldingsRequest& request) {
  HeldNames names;
  for (const std::string& json : request.states) {
    const auto state = TableState::parse(json);
    if (!state) continue;
    names.slots.insert(state->slot);
    names.publications.insert(state->publication);
  }
  const Owner& owner = request.owner;
  const std::string start =
      owner.job.empty() ? ChangeOptions::start_of_names(owner) : options.default_name(owner);
  for (const std::string& name : Slot::names_from(client, start)) names.slots.insert(name);
  for (const std::string& name : Publication::names_from(client, start)) names.publications.insert(name);
  if (!options.slot) return names;
  const std::string named = options.publication.value_or(*options.slot);
  const auto publication = Publication::find(client, named);
  if (publication && publication->owner() == owner.home + owner.job) {
    names.slots.insert(*options.slot);
    names.publications.insert(named);
  }
  return names;
}

std::string show_slot(const Slot& slot) {
  if (slot.is_lost) return fmt::format("the replication slot {} is lost", quote(slot.name));
  return fmt::format("the replication slot {} holds {} of the server's log{}", quote(slot.name),
                     slot.log_held, slot.reader.empty() ? "" : ", and is being read");
}

}  // namespace

TextList survey_holdings(const ChangeOptions& options, const HoldingsRequest& request, Services services) {
  ScopedConnection connection(options.address, services);
  const Client client = connection.client(services);
  const HeldNames names = held_names(client, options, request);
  TextList lines;
  for (const std::string& name : names.slots) {
    const auto slot = request.releases ? Slot::find_unused(client, name) : Slot::find(client, name);
    if (!slot || !slot->is_of_our_kind) {
      lines.push_back(fmt::format("this database has no replication slot {}", quote(name)));
    } else if (request.releases) {
      slot->drop(client);
      lines.push_back("dropped the replication slot " + quote(name));
    } else {
      lines.push_back(show_slot(*slot));
    }
  }
  for (const std::string& name : names.publications) {
    const auto publication = request.releases ? Publication::find(client, name) : std::nullopt;
    if (!publication || !publication->is_weirs()) continue;
    publication->drop(client);
    lines.push_back("dropped the publication " + quote(name));
  }
  return lines;
}

}  // namespace weir::pg
