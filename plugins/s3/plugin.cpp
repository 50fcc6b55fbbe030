#include <weir/plugin.hpp>

#include "s3/file_system.hpp"

WEIR_PLUGIN("s3", WEIR_VERSION, weir::s3::S3FileSystem)
