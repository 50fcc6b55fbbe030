#include "loading/prefix.hpp"

#include <boost/dll/runtime_symbol_info.hpp>
#include <weir/error.hpp>

#include "platform/system.hpp"

namespace weir::core {

fs::path own_prefix() {
  // The loader knows a library's path, but of a program only the name that it was called by.
  std::error_code unknown;
  const fs::path module = boost::dll::this_line_location(unknown);
  const fs::path file =
      module.filename().string().starts_with("libweir.") ? fs::canonical(module, unknown) : program_path();
  if (!file.is_absolute())
    throw failure("weir can't tell where it is installed, so it can't find its plugins");
  return file.parent_path().parent_path();
}

}  // namespace weir::core
