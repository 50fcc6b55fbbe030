#include <weir/plugin.hpp>

#include "csv/destination.hpp"
#include "csv/source.hpp"

WEIR_PLUGIN("csv", WEIR_VERSION, weir::csv::CsvSource, weir::csv::CsvDestination)
