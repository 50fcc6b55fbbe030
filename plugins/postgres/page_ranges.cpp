#include "postgres/page_ranges.hpp"

#include <fmt/core.h>

#include "postgres/copied_rows.hpp"
#include "postgres/snapshot.hpp"

namespace weir::pg {
namespace {

constexpr std::uint64_t range_pages = 256;
constexpr std::uint64_t least_pages = 8 * range_pages;
/// It holds the rows of a usual range, so that a reader seldom waits for its turn.
constexpr std::size_t most_ready_bytes = std::size_t{4} << 20;
/// Before it, a range of pages is found by a scan of them all.
constexpr int least_server_version = 140000;

/// Nothing for a table whose rows lie in others too, or in no heap.
constexpr const char* pages_of_plain_table = R"(
  select pg_relation_size(c.oid) / current_setting('block_size')::int
  from pg_class c join pg_am on pg_am.oid = relam
  where c.oid = $1 and relkind = 'r' and relpersistence <> 't' and amname = 'heap' and not relhassubclass
    and current_setting('enable_tidscan')::bool and not row_security_active(c.oid))";

std::size_t memory_of(const tables::RawRows& rows) {
  return sizeof rows + rows.bytes.size() + rows.size() * sizeof(std::size_t);
}

std::unique_ptr<ScopedConnection> join_snapshot(const Client& first, const Address& address,
                                                const Relation& table, const std::string& snapshot) {
  auto connection = std::make_unique<ScopedConnection>(address, first.services());
  connection->begin(first.services(), "isolation level repeatable read");
  // To wait for the lock would be to wait behind whoever waits for the first connection's.
  connection->client(first.services())
      .run(fmt::format("set transaction snapshot {}; lock table {} in access share mode nowait; {};"
                       "set local timezone = 'UTC'; set local enable_seqscan = off; set local jit = off",
                       first.literal(snapshot), table.own_rows(), reading_settings));
  return connection;
}

}  // namespace

std::unique_ptr<PageRanges> PageRanges::start(const Client& first, const Address& address,
                                              const Relation& table, std::size_t connections, Query query) {
  // Each connection is idle in its transaction for long, and a pooler may have no more to give.
  const Session& session = first.session();
  const bool may_join = !address.lent && !session.is_pooled && session.idle_timeouts.empty();
  if (connections < 2 || !may_join || PQserverVersion(first.get()) < least_server_version) return nullptr;
  const Result size = first.run(pages_of_plain_table, {{std::to_string(table.oid)}});
  if (size.rows() == 0 || size.count(0, 0) < least_pages) return nullptr;

  const std::string snapshot = first.run("select pg_export_snapshot()").text(0, 0);
  std::vector<Reader> readers(connections);
  try {
    for (Reader& reader : readers) reader.connection = join_snapshot(first, address, table, snapshot);
  } catch (const Error& error) {
    first.services().note("the table is read over one connection, since more can't be had: " + error.message);
    return nullptr;
  }
  return std::unique_ptr<PageRanges>(
      new PageRanges(first.services(), std::move(readers), size.count(0, 0), std::move(query)));
}

PageRanges::PageRanges(Services services, std::vector<Reader> readers, std::uint64_t pages, Query query)
    : services_(services),
      query_(std::move(query)),
      ranges_(pages / range_pages),
      readers_(std::move(readers)) {}

PageRanges::~PageRanges() {
  const std::scoped_lock lock(mutex_);
  is_ending_ = true;
  changed_.notify_all();
}

/// The last has no end, since the table may have grown before the snapshot was taken.
std::string PageRanges::condition_of(std::uint64_t range) const {
  const std::string from = fmt::format("ctid >= '({},0)'", range * range_pages);
  return range + 1 == ranges_ ? from : fmt::format("{} and ctid < '({},0)'", from, (range + 1) * range_pages);
}

void PageRanges::read(std::size_t number) {
  Reader& reader = readers_[number];
  try {
    for (std::uint64_t range = number; range < ranges_; range += readers_.size()) {
      CopiedRows copy(reader.connection->client(services_), query_(condition_of(range)));
      for (bool has_ended = false; !has_ended;) {
        tables::RawRows rows = copy.fetch();
        has_ended = rows.size() == 0;
        const bool is_wanted = hand_on(reader, std::move(rows));
        if (!is_wanted) return;
      }
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    reader.failure = std::current_exception();
    changed_.notify_all();
  }
}

bool PageRanges::hand_on(Reader& reader, tables::RawRows rows) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_ending_ || reader.ready_bytes < most_ready_bytes; });
  reader.ready_bytes += memory_of(rows);
  reader.ready.push_back(std::move(rows));
  changed_.notify_all();
  return !is_ending_;
}

tables::RawRows PageRanges::fetch() {
  while (threads_.size() < readers_.size()) threads_.emplace_back(&PageRanges::read, this, threads_.size());

  std::unique_lock lock(mutex_);
  while (next_range_ < ranges_) {
    Reader& reader = readers_[next_range_ % readers_.size()];
    changed_.wait(lock, [&] { return !reader.ready.empty() || reader.failure; });
    if (reader.ready.empty()) std::rethrow_exception(reader.failure);
    tables::RawRows rows = std::move(reader.ready.front());
    reader.ready.pop_front();
    reader.ready_bytes -= memory_of(rows);
    changed_.notify_all();
    if (rows.size() > 0) return rows;
    ++next_range_;
  }
  return {};
}

}  // namespace weir::pg
