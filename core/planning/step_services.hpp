// What the host lends to one step or action, and all its instances share.
#pragma once

#include "files/file_service.hpp"
#include "job/spec.hpp"
#include "planning/session.hpp"

namespace weir::core {

struct StepServices {
  StepServices(Session& session_, const Usage& usage_, const Setting& options_);
  StepServices(const StepServices&) = delete;
  StepServices& operator=(const StepServices&) = delete;

  bool is_cancelled() const { return session.is_stopping() || (!is_wanted && !session.is_shielded); }

  /// A message about this step.
  void log(Level level, std::string text) const { session.log(level, Message{std::move(text), usage.id}); }

  /// Puts the run's number into the path of a file destination that has not been opened.
  void number_output();
  /// Of a file destination.
  FileSet file_set() const;

  Session& session;
  const Usage& usage;
  std::optional<PluginValue> options;  // Replaced only while there is no instance.
  FileService files;
  std::string output_pattern;  // The path of `files.output`, before it got a shard's number.
  std::uint32_t chunk_rows;
  const char* crash_name;
  std::atomic<bool> is_wanted = true;  // Somebody will read what it makes.
};

}  // namespace weir::core
