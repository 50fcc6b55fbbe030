#include <weir/plugin.hpp>

#include "json/destinations.hpp"
#include "json/file_source.hpp"
#include "json/rows_source.hpp"

WEIR_PLUGIN("json", WEIR_VERSION, weir::json::JsonLinesSource, weir::json::JsonSource, weir::json::RowsSource,
            weir::json::JsonLinesDestination, weir::json::JsonDestination)
