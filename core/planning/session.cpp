#include "planning/session.hpp"

#include "files/output_path.hpp"
#include "messages/crash_notes.hpp"
#include "messages/wording.hpp"
#include "platform/system.hpp"

namespace weir::core {
namespace {

constexpr unsigned max_threads = 256;
constexpr std::size_t max_texts_kept = 1000;

}  // namespace

void tell(const Context& context, Level level, const Message& message) {
  if (context.listener) {
    context.listener(level, message);
  } else if (context.logger) {
    context.logger(level, message.text);
  }
}

Session::Session(const Context& context_, FileSystem& local, const Catalog* catalog)
    : context(context_),
      threads(std::min(context.threads > 0 ? context.threads : core_count(), max_threads)),
      file_systems_(*this, local, catalog) {}

void Session::log(Level level, Message message) {
  const std::scoped_lock lock(log_mutex_);
  if (hushed_.contains(message.text)) return;
  if (first_texts_.size() < max_texts_kept) first_texts_.insert(message.text);
  tell(context, level, masked(std::move(message), secrets));
}

void Session::hush_repeats() {
  const std::scoped_lock lock(log_mutex_);
  hushed_ = first_texts_;
}

void Session::show_progress(const Progress& progress) {
  const std::scoped_lock lock(log_mutex_);
  context.progress(progress);
}

void Session::check_stop() const {
  if (is_stopping()) throw Stopped{WEIR_CANCELLED};
}

std::string Session::numbered(std::string path) const {
  return remembers ? with_run_number(std::move(path), run_number) : path;
}

void* Session::share(const std::string& type, const std::string& identity,
                     const std::function<weir_resource()>& make) {
  const std::scoped_lock lock(share_mutex_);
  for (const auto& shared : shared_) {
    if (shared.type == type && shared.identity == identity) return shared.resource.object;
  }
  shared_.reserve(shared_.size() + 1);
  shared_.push_back({type, identity, make()});
  return shared_.back().resource.object;
}

void Session::mark_published() {
  const bool had_published = has_published.exchange(true);
  if (!had_published) leave_crash_note(CrashNote::Published);
}

void Session::release_resources() {
  while (!shared_.empty()) {
    const weir_resource& newest = shared_.back().resource;
    if (newest.destroy) newest.destroy(newest.object);
    shared_.pop_back();
  }
}

void Session::begin_attempt() {
  is_halted = false;
  load.reset();
  read.bytes = 0;
  read.scratch = 0;
  read.converted = 0;
  input_bytes = 0;
  reads_pipe = false;
  source_rows = 0;
  tables = 0;
  tables_read = 0;
  stated_fraction = -1;
}

}  // namespace weir::core
