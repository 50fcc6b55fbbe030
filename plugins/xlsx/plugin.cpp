#include <weir/plugin.hpp>

#include "xlsx/destination.hpp"
#include "xlsx/source.hpp"

WEIR_PLUGIN("xlsx", WEIR_VERSION, weir::xlsx::XlsxSource, weir::xlsx::XlsxDestination)
