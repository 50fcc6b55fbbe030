#include <weir/plugin.hpp>

#include "duckdb/destination.hpp"
#include "duckdb/source.hpp"
#include "duckdb/sql_transform.hpp"

WEIR_PLUGIN("duckdb", WEIR_VERSION, weir::duck::DuckSource, weir::duck::DuckDestination,
            weir::duck::SqlTransform)
