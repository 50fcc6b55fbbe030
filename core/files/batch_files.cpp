#include "files/batch_files.hpp"

#include <fmt/core.h>

#include <weir/error.hpp>

namespace weir::core {

void check_may_replace_batches(const std::vector<std::string>& others, const OutputSettings& settings) {
  if (others.empty() || settings.mode == OutputSettings::Mode::Replace) return;
  throw failure("it is left from an earlier run, and would be mixed with this one's files")
      .in_file(others.front())
      .with_hint(fmt::format(R"(add "mode": "replace" to remove all {} of them)", others.size()));
}

std::vector<std::string> BatchFiles::of_other_runs() const {
  if (first_) {
    // Its readers may take the files away as they come, but only another run starts again from 1.
    const auto now = path_.file_system().facts(path_.name(1));
    if (!now || now->identity == first_->identity) return {};
    throw failure("another run has replaced the files of this one").in_file(path_.name(1));
  }
  std::vector<std::string> others = path_.existing_batches();
  check_may_replace_batches(others, settings_);
  return others;
}

void BatchFiles::published() {
  if (!first_) first_ = path_.file_system().facts(path_.name(1)).value_or(FileFacts());
}

}  // namespace weir::core
