#include <weir/plugin.hpp>

#include "parquet/destination.hpp"
#include "parquet/source.hpp"

WEIR_PLUGIN("parquet", WEIR_VERSION, weir::pq::ParquetSource, weir::pq::ParquetDestination)
