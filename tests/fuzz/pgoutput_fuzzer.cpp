// The messages of logical replication: any bytes are read within their bounds, or refused.
#include <cstdlib>
#include <weir/error.hpp>

#include "postgres/changes/messages.hpp"

namespace {

void check_within(const weir::pg::SentRow& row, std::string_view bytes) {
  for (const auto& value : row) {
    const bool is_within = value.text.data() >= bytes.data() && value.text.end() <= bytes.end();
    if (!value.text.empty() && !is_within) std::abort();
  }
}

void read_message(std::string_view bytes) {
  const weir::pg::Message message = weir::pg::parse_message(bytes);
  const auto* row = std::get_if<weir::pg::RowMessage>(&message);
  if (!row) return;
  if (!row->has_old && !row->has_new) std::abort();
  check_within(row->old_row, bytes);
  check_within(row->new_row, bytes);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (const auto lsn = weir::pg::parse_lsn(bytes);
      lsn && weir::pg::parse_lsn(weir::pg::show_lsn(*lsn)) != lsn)
    std::abort();
  try {
    read_message(bytes.starts_with('w') ? weir::pg::StreamMessage::parse(bytes).content : bytes);
  } catch (const weir::Error&) {
    return 0;
  }
  return 0;
}
