#include <weir/plugin.hpp>

#include "files/file_list.hpp"
#include "files/read_file.hpp"

WEIR_PLUGIN("files", WEIR_VERSION, weir::files::FileList, weir::files::ReadFile)
