#include <weir/plugin.hpp>

#include "parquet/destination.hpp"
#include "parquet/ipc_destination.hpp"
#include "parquet/ipc_source.hpp"
#include "parquet/source.hpp"

WEIR_PLUGIN("parquet", WEIR_VERSION, weir::pq::ParquetSource, weir::pq::ParquetDestination,
            weir::pq::ArrowSource, weir::pq::ArrowDestination)
