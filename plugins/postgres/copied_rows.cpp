#include "postgres/copied_rows.hpp"

#include "postgres/binary_rows.hpp"

namespace weir::pg {

CopiedRows::CopiedRows(Client client, const std::string& query) : client_(client) {
  client_.start_copy_out("copy (" + query + ") to stdout (format binary)");
}

tables::RawRows CopiedRows::fetch() {
  tables::RawRows rows;
  const std::size_t most = client_.services().chunk_rows();
  rows.bytes.room(std::min(last_size_ + last_size_ / 8,
                           2 * split_bytes));  // To grow in steps would copy the bytes again and again.
  Client::Message owner(nullptr, PQfreemem);
  while (!has_ended_ && rows.size() < most && rows.bytes.size() < split_bytes) {
    const std::string_view message = client_.next_copied(owner);
    has_ended_ = message.empty();
    if (has_ended_) break;
    const std::string_view row = row_in_message(message, !std::exchange(has_header_, true));
    if (row.empty()) continue;
    rows.start_row();
    rows.bytes.append(row);
  }
  last_size_ = rows.bytes.size();
  return rows;
}

}  // namespace weir::pg
