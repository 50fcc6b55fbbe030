// Connecting to the first of a URL's hosts that answers.
//
// libpq goes on from a host that refuses. It goes on from a silent one only in its blocking call, which
// nothing can interrupt. So here a silent address is struck from the list, and libpq starts again.
#pragma once

#include "postgres/client.hpp"

namespace weir::pg {

using OwnedConnection = std::unique_ptr<PGconn, decltype(&PQfinish)>;

enum class Purpose : std::uint8_t { Sql, Replication };

/// Gives each address `connect_timeout`. The server's warnings go to `session`, which must outlive the
/// result.
OwnedConnection connect_to(const std::string& url, Session& session, Services services,
                           Purpose purpose = Purpose::Sql);

}  // namespace weir::pg
