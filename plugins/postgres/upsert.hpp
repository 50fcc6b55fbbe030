// COPY can only insert, so an upsert goes through temporary objects, in one of two ways:
//
// - In bulk: into a staging table, and from there by one INSERT ... ON CONFLICT. That refuses a batch in
// which
//   a key repeats, or an update whose row wouldn't do as a new one.
// - Exactly: into a view whose trigger updates or inserts one row at a time, so the last row wins.
#pragma once

#include "postgres/loader.hpp"
#include "postgres/target.hpp"

namespace weir::pg {

/// Makes the objects, whose names start with `name`. Throws a failure if the key has no unique index.
Routes prepare_upsert(const Client& client, const Target& target, std::span<const std::size_t> key,
                      const std::string& name);

void drop_upsert(const Client& client, const std::string& name);

}  // namespace weir::pg
