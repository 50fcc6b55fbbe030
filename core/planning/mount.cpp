#include "planning/mount.hpp"

#include "files/file_service.hpp"
#include "loading/catalog.hpp"
#include "planning/session.hpp"

namespace weir::core {

Mount::Mount(Session& session, Depot& depot, const FoundComponent& found, Terms terms)
    : session_(session),
      options_(std::move(terms.options)),
      holder_(terms.holder),
      component_(create(found)),
      errands_(std::in_place, terms.most_requests),
      store_{found.info->name,
             {component_, self_},
             std::move(terms.address),
             depot,
             *errands_,
             [this] {
               if (is_cancelled()) throw Stopped{WEIR_CANCELLED};
             },
             terms.version_of_all},
      files_(file_system_of(store_)) {}

Mount::~Mount() {
  close();
  errands_.reset();
  files_.reset();
  component_.destroy(self_);
}

const weir_component& Mount::create(const FoundComponent& found) {
  const weir_component& component = load_component(found);
  host_settings().threads = session_.threads;
  try {
    detail::call(component.create, &component, c_host(), options_.get(), &self_);
  } catch (Error& error) {
    if (!error.option.empty()) error.option = "storage." + error.option;
    throw;
  }
  return component;
}

void Mount::log(std::uint32_t level, std::string_view message) {
  session_.log(level == WEIR_LOG_NOTE ? Level::Note : Level::Warning, std::string(message));
}

void Mount::published() { session_.mark_published(); }

/// Not when an attempt fails: the next one reads the same files, and the report may be written here.
bool Mount::is_cancelled() noexcept {
  return is_closed_ || (!session_.is_shielded && session_.context.stop.stop_requested());
}

weir_file* Mount::open_file(const char* path) {
  std::unique_lock lock(mutex_);
  const auto sight = sights_.try_emplace(path, std::make_shared<FirstSight>()).first->second;
  lock.unlock();
  return input_handle(steady(holder_.open(path), path, sight), path, {.waiting = store_.waiting});
}

weir_file* Mount::scratch_file() { return scratch_handle(store_.depot.scratch(), nullptr); }

}  // namespace weir::core
