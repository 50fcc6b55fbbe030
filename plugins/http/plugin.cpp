#include <weir/plugin.hpp>

#include "http/destination.hpp"

WEIR_PLUGIN("http", WEIR_VERSION, weir::http::HttpDestination)
