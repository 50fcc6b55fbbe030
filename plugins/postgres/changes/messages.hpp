// The messages of `pgoutput`, in version 1 of its protocol. Their texts are views of the bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace weir::pg {

/// A place in the server's log.
using Lsn = std::uint64_t;

/// As the server spells it: 0/16B3748.
std::string show_lsn(Lsn lsn);
std::optional<Lsn> parse_lsn(std::string_view text);

/// The server counts time from 2000.
inline constexpr std::int64_t micros_from_1970_to_2000 = 946'684'800'000'000;

struct BeginMessage {
  Lsn commit;  // Where the transaction's commit starts.
  std::int64_t micros_since_2000;
};

struct CommitMessage {
  Lsn end;
};

/// The columns of the rows that follow. It is sent once, and again when they may have changed.
struct RelationMessage {
  struct Column {
    std::string name;
    std::uint32_t type;
  };
  std::uint32_t table;
  std::vector<Column> columns;
};

struct SentValue {
  enum class Form : std::uint8_t { Null, Unchanged, Text };
  bool operator==(const SentValue&) const = default;

  Form form = Form::Null;
  std::string_view text;
};
using SentRow = std::vector<SentValue>;

/// An insert has no old row, and a delete no new one. An old row may have nulls for all but the key.
struct RowMessage {
  std::uint32_t table = 0;
  bool is_update = false;
  bool has_old = false;
  bool is_old_whole = false;
  bool has_new = false;
  SentRow old_row;
  SentRow new_row;
};

struct TruncateMessage {
  std::vector<std::uint32_t> tables;
};

/// One that says nothing of rows, such as a type's name.
struct OtherMessage {};

using Message =
    std::variant<OtherMessage, BeginMessage, CommitMessage, RelationMessage, RowMessage, TruncateMessage>;

/// Throws a failure where the bytes are no such message.
Message parse_message(std::string_view bytes);

/// What the replication protocol wraps those in.
struct StreamMessage {
  static StreamMessage parse(std::string_view bytes);

  std::string_view content;  // Empty in a keepalive.
  Lsn sent_up_to = 0;        // In a keepalive.
};

}  // namespace weir::pg
