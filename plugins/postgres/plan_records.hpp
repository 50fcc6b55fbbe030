// The database's records of the plans whose rows it has.
#pragma once

#include "postgres/client.hpp"

namespace weir::pg {

/// Adds a record in the open transaction, or gives false if it is there already. If another transaction has
/// added it, as that of a killed commit may have, this waits to see how that ends.
bool add_plan_record(const Client& client, const std::string& plan, const std::string& step);

}  // namespace weir::pg
