#include <weir/plugin.hpp>

#include "sqlite/destination.hpp"
#include "sqlite/exec_action.hpp"
#include "sqlite/source.hpp"
#include "sqlite/sql_transform.hpp"

WEIR_PLUGIN("sqlite", WEIR_VERSION, weir::sqlite::SqliteSource, weir::sqlite::SqliteDestination,
            weir::sqlite::SqlTransform, weir::sqlite::ExecAction)
