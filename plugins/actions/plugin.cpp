#include <weir/plugin.hpp>

#include "actions/exec.hpp"
#include "actions/log.hpp"

WEIR_PLUGIN("actions", WEIR_VERSION, weir::actions::Log, weir::actions::Exec)
