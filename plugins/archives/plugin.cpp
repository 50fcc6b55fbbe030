#include <weir/plugin.hpp>

#include "archives/tar.hpp"
#include "archives/zip.hpp"

WEIR_PLUGIN("archives", WEIR_VERSION, weir::archives::ZipFileSystem, weir::archives::TarFileSystem)
