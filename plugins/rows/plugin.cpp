#include <weir/plugin.hpp>

#include "rows/aggregate/aggregate.hpp"
#include "rows/conditions.hpp"
#include "rows/dedupe.hpp"
#include "rows/derive.hpp"
#include "rows/limit.hpp"
#include "rows/lookup.hpp"
#include "rows/sort.hpp"
#include "rows/unpivot.hpp"

using namespace weir::rows;

WEIR_PLUGIN("rows", WEIR_VERSION, Filter, Validate, Derive, Route, Dedupe, Limit, Lookup, Aggregate, Sort,
            Unpivot)
