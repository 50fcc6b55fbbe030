#include <weir/plugin.hpp>

#include "http/destination.hpp"
#include "http/file_system.hpp"
#include "http/source.hpp"

WEIR_PLUGIN("http", WEIR_VERSION, weir::http::HttpSource, weir::http::HttpDestination,
            weir::http::HttpFileSystem)
