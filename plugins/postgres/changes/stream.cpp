#include "postgres/changes/stream.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <condition_variable>

#include "tables/names.hpp"

namespace weir::pg {
namespace {

using namespace std::chrono_literals;

constexpr auto between_heartbeats = 500ms;
/// Changes gather for so long, since each round has a cost of its own.
constexpr auto between_rounds = 250ms;
/// How long the log that other tables write is held back.
constexpr auto between_idle_rounds = 3s;

void append_big_endian(std::string& out, std::uint64_t number) {
  for (unsigned shift = 64; shift > 0; shift -= 8) out += static_cast<char>(number >> (shift - 8));
}

}  // namespace

std::string spelling_settings(bool spells_money_as_c) {
  std::string settings =
      "set datestyle = iso; set intervalstyle = postgres; set bytea_output = hex; set extra_float_digits = 3;"
      "set timezone = 'UTC'; set quote_all_identifiers = off; set standard_conforming_strings = on";
  if (spells_money_as_c) settings += "; set lc_monetary = 'C'";
  return settings;
}

Stream::Stream(const std::string& url, bool spells_money_as_c, Services services)
    : connection_(connect_to(url, session_, services, Purpose::Replication)) {
  PQsetnonblocking(connection_.get(), 1);
  client(services).run(spelling_settings(spells_money_as_c));
}

Stream::NewSlot Stream::create_slot(const std::string& name, bool is_temporary, Services services) {
  const Result made =
      client(services).run(fmt::format("CREATE_REPLICATION_SLOT {} {} LOGICAL pgoutput EXPORT_SNAPSHOT",
                                       tables::sql_name(name), is_temporary ? "TEMPORARY" : ""));
  return {parse_lsn(made.view(0, 1)).value(), made.text(0, 2)};
}

void Stream::start(const std::string& slot, const std::string& publication, Lsn from, Services services) {
  // Both names are known to be plain words.
  client(services).start_stream(
      fmt::format(R"(START_REPLICATION SLOT "{}" LOGICAL {} (proto_version '1', publication_names '"{}"'))",
                  slot, show_lsn(from), publication));
  position_ = from;
  heartbeat_ = std::jthread([this](const std::stop_token& stop) {
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex_);
    while (!stopped.wait_for(lock, stop, between_heartbeats, [&] { return stop.stop_requested(); }))
      send_status();
  });
}

// A failure shows at the next reading.
void Stream::send_status() {
  const auto now =
      std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch());
  std::string status = "r";
  for (int written_flushed_applied = 0; written_flushed_applied < 3; ++written_flushed_applied)
    append_big_endian(status, confirmed_);
  append_big_endian(status, static_cast<std::uint64_t>(now.count() - micros_from_1970_to_2000));
  status += '\1';  // It asks for a keepalive, which says how far the server has read.
  PQputCopyData(connection_.get(), status.data(), static_cast<int>(status.size()));
  PQflush(connection_.get());
}

void Stream::confirm(Lsn committed) {
  const std::lock_guard lock(mutex_);
  confirmed_ = committed;
  send_status();
}

std::optional<StreamMessage> Stream::next(Services services) {
  if (held_) return std::exchange(held_, std::nullopt);
  for (bool has_waited = false;; has_waited = true) {
    {
      const std::lock_guard lock(mutex_);
      const std::string_view bytes = client(services).take_streamed(received_);
      if (!bytes.empty()) return StreamMessage::parse(bytes);
    }
    if (has_waited) return std::nullopt;
    client(services).wait(POLLIN);
  }
}

void Stream::read_up_to(Lsn end, const Visit& visit, Services services) {
  bool is_in_transaction = false;
  for (std::uint64_t count = 0; is_in_transaction || position_ < end; ++count) {
    if (count % 4096 == 0) services.stop_if_cancelled();
    const std::optional<StreamMessage> sent = next(services);
    if (!sent) continue;
    if (sent->content.empty()) {
      if (!is_in_transaction) position_ = std::max(position_, sent->sent_up_to);
      continue;
    }
    const Message message = parse_message(sent->content);
    if (const auto* begin = std::get_if<BeginMessage>(&message)) {
      if (begin->commit >= end) {
        held_ = sent;
        break;
      }
      is_in_transaction = true;
    } else if (const auto* commit = std::get_if<CommitMessage>(&message)) {
      is_in_transaction = false;
      position_ = commit->end;
    } else if (const auto* relation = std::get_if<RelationMessage>(&message)) {
      relations_[relation->table] = *relation;
    }
    visit(message);
  }
  position_ = end;
}

void Stream::await_news(Services services) {
  const auto started = std::chrono::steady_clock::now();
  Lsn sent_up_to = position_;
  while (!held_) {
    if (sent_up_to > position_ && std::chrono::steady_clock::now() - started >= between_idle_rounds) return;
    const std::optional<StreamMessage> sent = next(services);
    if (sent && sent->content.empty()) sent_up_to = sent->sent_up_to;
    if (sent && !sent->content.empty()) held_ = sent;
  }
  std::this_thread::sleep_until(started + between_rounds);
}

const RelationMessage& Stream::relation(std::uint32_t table) const {
  const auto found = relations_.find(table);
  if (found == relations_.end()) throw failure("the server sent a row of a table that it had not described");
  return found->second;
}

}  // namespace weir::pg
