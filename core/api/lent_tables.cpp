#include <weir/export.hpp>

#include "lending/tables.hpp"

/// For the SDK's test kit, which plays the host in a plugin's tests. It is C, as that may have another
/// compiler.
extern "C" WEIR_CORE_API const void* weir_lent_table(const char* name) { return weir::lent_table(name); }
