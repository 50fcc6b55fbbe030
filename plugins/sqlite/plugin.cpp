#include <weir/plugin.hpp>

#include "sqlite/destination.hpp"

WEIR_PLUGIN("sqlite", WEIR_VERSION, weir::sqlite::SqliteDestination)
