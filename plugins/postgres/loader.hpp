// Sending batches, and finding the rows that the server refuses.
//
// A batch streams into one COPY as its rows arrive, under a savepoint. If it is refused, it is sent again in
// parts, from the left, until each bad row has been refused alone. So a row is bad just where it would be if
// the rows were sent one by one.
#pragma once

#include <weir/destination.hpp>

#include "postgres/client.hpp"
#include "postgres/copy_rows.hpp"

namespace weir::pg {

/// A way for rows to reach the table.
struct Route {
  std::string into;      // What COPY names: a relation and its columns.
  std::string relation;  // Its bare name, as errors give it.
  std::string then;      // Statements to follow the COPY, each ended by a semicolon.
};

struct Routes {
  Route exact;                // Treats the rows as if they came one by one.
  std::optional<Route> bulk;  // Faster for many rows, but it may refuse a batch in which none is bad.
};

class Loader {
 public:
  Loader(Client client, Routes routes, CopyFormat format)
      : client_(client), routes_(std::move(routes)), format_(format) {}

  /// Sends the next of the open batch's rows, as encode_rows() made them.
  void write(const Column& rows);
  void end_batch(BadRows& bad);

  std::uint64_t rows_written() const { return written_; }
  /// How many of those, since the last call, the server accepted and a trigger then left out.
  std::uint64_t take_rows_skipped() { return written_ - std::exchange(stored_, written_); }

 private:
  struct Refusal {
    Error error;
    std::optional<std::size_t> row;  // Where the server was, among the rows sent. It is only a hint.
  };

  void start(const Route& route) const;
  std::optional<Refusal> finish(const Route& route);
  std::optional<Refusal> send(Range rows);
  void sift(std::optional<Refusal> refusal, BadRows& bad);

  Client client_;
  Routes routes_;
  CopyFormat format_;
  int bulk_pause_ = 0;  // Batches until the bulk route is tried again.
  std::uint64_t written_ = 0;
  std::uint64_t stored_ = 0;

  // The open batch.
  const Route* route_ = nullptr;
  std::vector<Column> pieces_;
  std::vector<std::size_t> piece_ends_;
};

}  // namespace weir::pg
