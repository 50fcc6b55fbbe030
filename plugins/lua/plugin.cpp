#include <weir/plugin.hpp>

#include "lua/script.hpp"

WEIR_PLUGIN("lua", WEIR_VERSION, weir::lua::Script)
