#include "planned.hpp"

namespace weir::app {

std::vector<Flag> planned_flags() {
  return {{"threads", "N", "Works on this many threads. The default is the plan's, or one for each core."},
          quiet_flag};
}

int work_on_plan(
    const Arguments& arguments,
    const std::function<Report(const core::Catalog&, const core::PlanFolder&, const Context&)>& work) {
  const core::PlanFolder folder(arguments.operands()[0]);
  const core::Manifest& plan = folder.manifest();
  auto dirs = plugin_dirs(arguments);
  dirs.insert(dirs.end(), plan.plugin_dirs.begin(), plan.plugin_dirs.end());
  const core::Catalog catalog(dirs);

  std::error_code error;
  std::filesystem::current_path(plan.directory, error);
  if (error) {
    throw failure("the plan was made in this directory, which can't be entered: " + error.message())
        .in_file(plan.directory)
        .with_hint("every machine must see it under the same path");
  }
  return conclude(work(catalog, folder, context_from(arguments)));
}

}  // namespace weir::app
