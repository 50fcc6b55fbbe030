// Talking to the server, in waits that a cancelled run ends.
#pragma once

#include <libpq-fe.h>

#include <chrono>

#include "postgres/session.hpp"

namespace weir::pg {

class Result {
 public:
  Result() = default;
  explicit Result(PGresult* raw) : raw_(raw) {}

  explicit operator bool() const { return raw_ != nullptr; }
  PGresult* get() const { return raw_.get(); }
  ExecStatusType status() const { return PQresultStatus(get()); }
  int rows() const { return PQntuples(get()); }
  int columns() const { return PQnfields(get()); }

  bool is_null(int row, int column) const { return PQgetisnull(get(), row, column) != 0; }
  std::string_view view(int row, int column) const {
    return {PQgetvalue(get(), row, column), static_cast<std::size_t>(PQgetlength(get(), row, column))};
  }
  std::string text(int row, int column) const { return std::string(view(row, column)); }
  bool is_true(int row, int column) const { return view(row, column) == "t"; }
  std::int64_t number(int row, int column) const;
  std::uint64_t count(int row, int column) const { return static_cast<std::uint64_t>(number(row, column)); }
  /// How many rows the statement has written or deleted.
  std::uint64_t changed() const;

 private:
  struct Clear {
    void operator()(PGresult* raw) const { PQclear(raw); }
  };
  std::unique_ptr<PGresult, Clear> raw_;
};

namespace sqlstate {
inline constexpr std::string_view out_of_range = "22003", sequence_is_spent = "2200H", is_null = "23502",
                                  foreign_key_fails = "23503", check_fails = "23514", is_excluded = "23P01",
                                  key_exists = "23505", no_such_schema = "3F000", has_dependents = "2BP01",
                                  wrong_kind = "42809", deadlock = "40P01", not_allowed = "42501",
                                  column_exists = "42701", type_exists = "42710", no_such_table = "42P01",
                                  table_exists = "42P07", no_index_for_conflict = "42P10",
                                  cancelled = "57014";
}

/// A statement that the server refused. The connection is still good.
struct ServerError : Error {
  explicit ServerError(const Result& result);

  std::string state;  // The SQLSTATE.
  std::string detail;
  std::string constraint;
  std::string context;  // Where it happened, in the server's language.
};

/// A value for `$N`. With no type, the server works one out, as it does for a quoted literal.
struct Parameter {
  std::optional<std::string> text;
  Oid type = 0;
  bool is_binary = false;  // `text` is then the value's binary form.
};
using Parameters = std::vector<Parameter>;

/// A view of a non-blocking connection, on behalf of one component. Everything that waits throws Stopped once
/// that is cancelled, and a failure if the connection is lost.
class Client {
 public:
  using Message = std::unique_ptr<char, void (*)(void*)>;

  Client(PGconn* connection, Session& session, Services services)
      : connection_(connection), session_(&session), services_(services) {}

  PGconn* get() const { return connection_; }
  const Session& session() const { return *session_; }
  Services services() const { return services_; }

  /// A client that waits a few seconds more when cancelled, for what is best not left half done.
  Client patient() const;

  /// Runs any number of statements, and gives the result of the last.
  Result run(const std::string& sql) const;
  Result run(const std::string& sql, const Parameters& parameters) const;

  /// The columns that a statement would give. It is not run.
  Result describe(const std::string& sql, const Parameters& parameters) const;

  /// Starts a statement whose rows next_row() gives one at a time, and then nothing.
  void start_rows(const std::string& sql, const Parameters& parameters) const;
  Result next_row() const;

  /// Starts statements, of which one is a COPY FROM STDIN. end_copy() waits for the rest, and gives the
  /// count of rows that the COPY stored.
  void start_copy(const std::string& sql) const;
  void put_copy(std::string_view bytes) const;
  std::size_t end_copy() const;

  /// Starts a COPY TO STDOUT.
  void start_copy_out(const std::string& sql) const;
  /// Its next message, which `owner` then holds. Nothing after the last.
  std::string_view next_copied(Message& owner) const;

  /// Starts a command of the replication protocol, whose messages take_streamed() gives.
  void start_stream(const std::string& command) const;
  /// The next message, which `owner` then holds, or nothing if none has come. It doesn't wait.
  std::string_view take_streamed(Message& owner) const;

  /// Ends whatever was started, and ignores its results.
  void interrupt() const;

  /// Waits a little for the socket to be ready for `events`, as poll() names them. Gives whether it is.
  bool wait(short events) const;

  /// `text` as a string constant.
  std::string literal(std::string_view text) const;

 private:
  void send(const std::string& sql, const Parameters& parameters) const;
  void flush(int sent) const;
  void receive(short events) const;
  Result next() const;
  Result last() const;
  [[noreturn]] void refused(const Result& result) const;
  [[noreturn]] void lost() const;

  PGconn* connection_;
  Session* session_;
  Services services_;
  std::chrono::steady_clock::time_point patient_until_;
};

/// An error's or a warning's message, with its detail.
std::string words_of(const PGresult* report);

/// libpq's last message, on one line.
std::string message_of(const PGconn* connection);

}  // namespace weir::pg
