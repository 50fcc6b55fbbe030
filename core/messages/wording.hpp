// A problem as the user reads it:
//
//     orders.csv, line 48211, column "quantity": "12 pcs" is not an int
//       in step "orders"
//       to set such rows aside, add --rejects FILE
#pragma once

#include <weir/message.hpp>

#include "messages/problem.hpp"
#include "messages/secrets.hpp"

namespace weir::core {

/// A job file, for messages to point into.
struct JobText {
  std::string name;
  std::string text;
};

/// A mistake also shows the line of the job file where it stands.
Message word(const Problem& problem, const JobText& job, const Secrets& secrets);

/// The same for each, in the order of the job file.
std::vector<Message> word(Problems problems, const JobText& job, const Secrets& secrets);

/// `message` with no secret in any part of it, and with no flag that its reader doesn't have.
Message masked(Message message, const Secrets& secrets);

/// `1 row`, `2 rows`.
std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace weir::core
