// The instance under test, and a host that holds it to the letter of the contract.
#pragma once

#include <weir/detail/host_base.hpp>

#include <weir/detail/extension.hpp>
#include "answer.hpp"
#include "lender.hpp"
#include "lending/tables.hpp"
#include "planning/session.hpp"
#include "receiver.hpp"
#include "watched_files.hpp"

namespace weir::verifying {

/// Ends the check with a breach unless the problem is well made.
Error valid_problem(const weir_problem* problem);

/// The same for a rejected row, which must lie from `next` up to `end`. Moves `next` past it.
void check_refusal(std::size_t row, std::size_t end, std::size_t& next, const weir_problem* problem);

/// What is needed of an output under these conditions.
std::vector<std::uint8_t> needs_array(const Schema& schema, const Conditions& conditions);

/// What `call` throws when the conditions end the run.
struct Cut {};

class Subject final : detail::HostBase {
 public:
  Subject(const Trial& trial_, const Conditions& conditions_);

  void create();
  /// Destroys it, releases what it emitted, and looks at what is left.
  void close();

  template <class Table>
  Table table() const {
    return trial.component->table<Table>();
  }

  template <class Optional>
  const Optional* extension() const {
    return detail::extension_of<Optional>(*trial.component->raw);
  }

  std::size_t calls() const { return calls_; }

  /// Calls a function of its table, unless that is null. Gives WEIR_OK or WEIR_ENOUGH, and throws Error,
  /// Stopped or Cut.
  template <class Function, class... Arguments>
  weir_status call(std::string_view name, Function function, Arguments... arguments) {
    if constexpr (std::is_pointer_v<Function>) {
      if (!function) return WEIR_OK;
    }
    return judge(name, [&](weir_error* error) { return function(self_, arguments..., error); });
  }

  /// The same for a function that can't fail.
  template <class Function, class... Arguments>
  void tell(std::string_view name, Function function, Arguments... arguments) {
    const InCall in_call(name);
    if (function) function(self_, arguments...);
  }

  /// Its set-up is over: from now on the conditions may cancel it.
  void mark_opened() {
    outcome.was_opened = true;
    if (conditions.is_cancelled) is_stopped_ = true;
  }

  /// What an output's function answers, given how many more rows came. `was_told` belongs to the call, and
  /// says whether it has been told to stop before.
  weir_status answer(bool& was_told, std::size_t rows);

  /// How the trial's input is cut up, for a function that may or may not be given a chunk of no rows.
  std::vector<Range> chunks(bool may_be_empty) const;
  Owned<ArrowArray> lend(const Chunk& chunk, Range rows) {
    return lender_.lend(chunk.slice(rows.begin, rows.size()));
  }

  const Trial& trial;
  const Conditions& conditions;
  std::vector<weir_input> inputs;  // Of a source with WEIR_FILES.
  Receiver receiver;
  WatchedFiles files;
  Outcome outcome;  // For the thread that drives it.

 private:
  bool is_cancelled() noexcept override;
  void published() override { has_published_ = true; }
  void* share(const char* type, const char* identity, MakeResource make) override {
    return session_.share(type, identity, make);
  }
  const void* host_extension(std::string_view name) noexcept override { return lent_table(name); }
  weir_file* open_file(const char* path) override { return files.open(path); }
  weir_file* create_file(weir_file** existing) override { return files.create(existing); }
  weir_file* scratch_file() override { return files.scratch(); }

  weir_status judge(std::string_view name, const std::function<weir_status(weir_error*)>& call);
  weir_status next_answer() const;

  Lender lender_;
  const std::chrono::steady_clock::time_point deadline_;
  const Context context_;
  core::Session session_{context_};
  const core::PluginValue options_;
  void* self_ = nullptr;
  bool is_created_ = false;
  std::atomic<std::size_t> calls_ = 0;
  std::atomic<std::size_t> rows_ = 0;
  std::atomic<bool> is_stopped_ = false;
  std::atomic<bool> has_published_ = false;
};

/// Each makes the calls of its kind, in the order of its header in sdk/include/weir/abi.
void drive_source(Subject& subject);
void drive_transform(Subject& subject);
void drive_destination(Subject& subject);

}  // namespace weir::verifying
