// A keeper over a destination's weir_destination_state.
#include "planning/blame.hpp"
#include "planning/target.hpp"
#include "state/file_lock.hpp"
#include "state/keeper.hpp"
#include "state/probe.hpp"

namespace weir::core {
namespace {

struct EntryOutput : weir_state_output {
  explicit EntryOutput(StateKeeper::Visit visit_)
      : weir_state_output{sizeof(weir_state_output)}, visit(std::move(visit_)) {
    add = [](const weir_state_output* self, weir_text key, weir_text value, weir_error* error) {
      const auto& me = *static_cast<const EntryOutput*>(self);
      return detail::guard(error, [&] { me.visit(detail::from_c(key), detail::from_c(value)); });
    };
  }

  StateKeeper::Visit visit;
};

void send_change(const Instance& instance, decltype(weir_destination_state::store) store,
                 const StateChange& change) {
  std::vector<weir_state_entry> entries;
  entries.reserve(change.entries.size());
  for (const auto& [key, value] : change.entries) entries.push_back({detail::to_c(key), detail::to_c(value)});
  const weir_state_change raw{sizeof raw,    change.name.c_str(),     change.from,
                              change.to,     change.clears ? 1U : 0U, entries.data(),
                              entries.size()};
  std::uint32_t is_stored = 0;
  instance.call(store, &raw, &is_stored);
  if (is_stored == 0) throw overtaken(change.name);
}

class DatabaseKeeper final : public Keeper {
 public:
  DatabaseKeeper(Session& session, StepSpec destination)
      : probe_(session, std::move(destination)),
        table_(*probe_.instance.extension<weir_destination_state>()),
        file_(probe_.spec.options.find("path")),
        place_(file_ ? file_->text : described_target(probe_.instance).value().database) {}

  std::string place() const override { return place_; }

  void lock(const std::string& name) override {
    // A database in a file has no server to hold a lock between transactions.
    if (file_) file_lock_.emplace(probe_.services.session, file_->text, name);
    ask(table_.lock, name.c_str());
  }

  std::vector<std::string> names() override {
    std::vector<std::string> all;
    const EntryOutput output(
        [&](std::string_view name, std::string_view /*value*/) { all.emplace_back(name); });
    ask(table_.list, &output);
    return all;
  }

  std::uint64_t load(const std::string& name, const StateKeeper::Visit& visit) override {
    const EntryOutput output(visit);
    std::uint64_t revision = 0;
    ask(table_.load, name.c_str(), &output, &revision);
    return revision;
  }

  bool has_table(const std::string& table) override {
    std::uint32_t exists = 0;
    ask(table_.has_table, table.c_str(), &exists);
    return exists != 0 || !table_.has_table;
  }

  void store(std::span<const StateChange> changes) override {
    for (const auto& change : changes) {
      blaming(probe_.spec, [&] { send_change(probe_.instance, table_.store_alone, change); });
    }
  }

 private:
  template <class Function, class... Arguments>
  void ask(Function function, Arguments... arguments) {
    blaming(probe_.spec, [&] { probe_.instance.call(function, arguments...); });
  }

  std::optional<FileLock> file_lock_;  // First, to be let go of last.
  StepProbe probe_;
  const weir_destination_state& table_;
  const Setting* file_;
  std::string place_;
};

}  // namespace

std::unique_ptr<Keeper> database_keeper(Session& session, StepSpec destination) {
  return std::make_unique<DatabaseKeeper>(session, std::move(destination));
}

bool keeps_states(const StepSpec& step) {
  if (step.info.role != Role::Destination || step.info.is(WEIR_FILES)) return false;
  const auto* table = detail::extension_of<weir_destination_state>(step.load());
  return table && table->describe && table->load && table->store_alone && table->store;
}

void store_with_rows(Node& destination, const StateChange& change) {
  const Instance& instance = *destination.instance;
  blaming(destination.spec,
          [&] { send_change(instance, instance.extension<weir_destination_state>()->store, change); });
}

}  // namespace weir::core
