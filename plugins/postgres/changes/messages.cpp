#include "postgres/changes/messages.hpp"

#include <fmt/core.h>

#include <charconv>
#include <weir/error.hpp>

namespace weir::pg {
namespace {

Error malformed_message() { return failure("the server sent a change that can't be read"); }

class MessageReader {
 public:
  explicit MessageReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view bytes(std::size_t count) {
    if (count > rest_.size()) throw malformed_message();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  char mark() { return bytes(1).front(); }

  template <class T>
  T number() {
    std::uint64_t value = 0;
    for (const unsigned char byte : bytes(sizeof(T))) value = value << 8U | byte;
    return static_cast<T>(value);
  }

  /// A count of things that take a byte at least.
  template <class T>
  std::size_t count() {
    const T count = number<T>();
    if (count > rest_.size()) throw malformed_message();
    return count;
  }

  std::string_view name() {
    const std::string_view taken = bytes(rest_.find('\0'));
    mark();
    return taken;
  }

 private:
  std::string_view rest_;
};

SentRow read_sent_row(MessageReader& in) {
  SentRow row(in.count<std::uint16_t>());
  for (SentValue& value : row) {
    const char form = in.mark();
    if (form == 't') {
      value = {SentValue::Form::Text, in.bytes(in.number<std::uint32_t>())};
    } else if (form == 'u') {
      value.form = SentValue::Form::Unchanged;
    } else if (form != 'n') {
      throw malformed_message();
    }
  }
  return row;
}

RowMessage read_row_message(char kind, MessageReader& in) {
  RowMessage message{.table = in.number<std::uint32_t>(), .is_update = kind == 'U', .has_new = kind != 'D'};
  char part = in.mark();
  message.has_old = kind != 'I' && (part == 'K' || part == 'O');
  if (message.has_old) {
    message.is_old_whole = part == 'O';
    message.old_row = read_sent_row(in);
    if (!message.has_new) return message;
    part = in.mark();
  }
  if (part != 'N' || !message.has_new) throw malformed_message();
  message.new_row = read_sent_row(in);
  return message;
}

RelationMessage read_relation(MessageReader& in) {
  RelationMessage message{in.number<std::uint32_t>(), {}};
  in.name();  // The schema's.
  in.name();  // The table's.
  in.mark();  // Its replica identity.
  message.columns.resize(in.count<std::uint16_t>());
  for (auto& column : message.columns) {
    in.mark();  // Whether it is part of that.
    column.name = in.name();
    column.type = in.number<std::uint32_t>();
    in.number<std::uint32_t>();  // The type's modifier.
  }
  return message;
}

TruncateMessage read_truncate(MessageReader& in) {
  TruncateMessage message{std::vector<std::uint32_t>(in.count<std::uint32_t>())};
  in.mark();  // CASCADE and RESTART IDENTITY.
  for (auto& table : message.tables) table = in.number<std::uint32_t>();
  return message;
}

std::optional<std::uint32_t> parse_hex(std::string_view text) {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, 16);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string show_lsn(Lsn lsn) { return fmt::format("{:X}/{:X}", lsn >> 32U, lsn & UINT32_MAX); }

std::optional<Lsn> parse_lsn(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  const auto high = parse_hex(text.substr(0, slash));
  const auto low = parse_hex(text.substr(slash + 1));
  return high && low ? std::optional(Lsn{*high} << 32U | *low) : std::nullopt;
}

Message parse_message(std::string_view bytes) {
  MessageReader in(bytes);
  switch (const char kind = in.mark()) {
    case 'B':
      return BeginMessage{in.number<Lsn>(), in.number<std::int64_t>()};
    case 'C':
      in.bytes(1 + sizeof(Lsn));  // Flags, and where the commit starts.
      return CommitMessage{in.number<Lsn>()};
    case 'R':
      return read_relation(in);
    case 'I':
    case 'U':
    case 'D':
      return read_row_message(kind, in);
    case 'T':
      return read_truncate(in);
    case 'O':  // An origin.
    case 'Y':  // A type.
      return OtherMessage{};
    default:
      throw malformed_message();
  }
}

StreamMessage StreamMessage::parse(std::string_view bytes) {
  MessageReader in(bytes);
  const char kind = in.mark();
  if (kind == 'k') return {.sent_up_to = in.number<Lsn>()};
  in.bytes(2 * sizeof(Lsn) + sizeof(std::int64_t));  // Two places in the log, and the time.
  if (kind != 'w' || in.rest().empty()) throw malformed_message();
  return {.content = in.rest()};
}

}  // namespace weir::pg
