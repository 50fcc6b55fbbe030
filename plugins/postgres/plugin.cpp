#include <weir/plugin.hpp>

#include "postgres/changes/source.hpp"
#include "postgres/destination.hpp"
#include "postgres/exec.hpp"
#include "postgres/source.hpp"

WEIR_PLUGIN("postgres", WEIR_VERSION, weir::pg::PostgresSource, weir::pg::PostgresDestination,
            weir::pg::PostgresExec, weir::pg::ChangesSource)
