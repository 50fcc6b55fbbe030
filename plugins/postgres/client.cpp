#include "postgres/client.hpp"

#include <poll.h>

#include <array>

#include <weir/column.hpp>
#include "text/number_text.hpp"

namespace weir::pg {
namespace {

constexpr int poll_milliseconds = 100;
constexpr std::chrono::seconds patience{5};

// libpq moves what it couldn't send to the front of its buffer each time, so it is given little at once.
constexpr std::size_t copy_message_bytes = std::size_t{64} << 10;

std::string field_of(const PGresult* report, int code) {
  const char* text = PQresultErrorField(report, code);
  return text ? text : "";
}

std::vector<Oid> types_of(const Parameters& parameters) {
  std::vector<Oid> types;
  for (const auto& parameter : parameters) types.push_back(parameter.type);
  return types;
}

bool is_copying(const Result& result) {
  return result.status() == PGRES_COPY_IN || result.status() == PGRES_COPY_OUT;
}

void discard_copy_out(PGconn* connection) {
  while (true) {
    char* row = nullptr;
    const int size = PQgetCopyData(connection, &row, 0);
    if (size <= 0) return;
    PQfreemem(row);
  }
}

}  // namespace

std::int64_t Result::number(int row, int column) const { return parse_int(view(row, column)).value(); }

std::uint64_t Result::changed() const {
  return static_cast<std::uint64_t>(parse_int(PQcmdTuples(get())).value());
}

std::string words_of(const PGresult* report) {
  std::string words = field_of(report, PG_DIAG_MESSAGE_PRIMARY);
  std::string detail = field_of(report, PG_DIAG_MESSAGE_DETAIL);
  if (detail.ends_with('.')) detail.pop_back();
  if (!detail.empty()) words += ": " + detail;
  return words.empty() ? PQresultErrorMessage(report) : words;
}

ServerError::ServerError(const Result& result)
    : Error(Fault::Failure, words_of(result.get())),
      state(field_of(result.get(), PG_DIAG_SQLSTATE)),
      detail(field_of(result.get(), PG_DIAG_MESSAGE_DETAIL)),
      constraint(field_of(result.get(), PG_DIAG_CONSTRAINT_NAME)),
      context(field_of(result.get(), PG_DIAG_CONTEXT)) {
  hint = field_of(result.get(), PG_DIAG_MESSAGE_HINT);
  column = field_of(result.get(), PG_DIAG_COLUMN_NAME);
}

std::string message_of(const PGconn* connection) {
  std::string message;
  for (const char c : std::string_view(PQerrorMessage(connection))) {
    const char plain = c == '\n' || c == '\t' ? ' ' : c;
    const bool repeats_space = plain == ' ' && message.ends_with(' ');
    if (!repeats_space) message += plain;
  }
  return message.erase(message.find_last_not_of(" .") + 1);
}

Client Client::patient() const {
  Client client = *this;
  client.patient_until_ = std::chrono::steady_clock::now() + patience;
  return client;
}

bool Client::wait(short events) const {
  const bool gives_up = services_.cancelled() && std::chrono::steady_clock::now() >= patient_until_;
  if (gives_up) throw Stopped{WEIR_CANCELLED};
  pollfd socket{PQsocket(connection_), events, 0};
  return socket.fd < 0 || poll(&socket, 1, poll_milliseconds) > 0;
}

// A server that ends an idle session says why, but the socket may close before that is read.
void Client::lost() const {
  Error error = outage("the connection to PostgreSQL was lost: " + message_of(connection_));
  if (!session_->idle_timeouts.empty()) {
    error.hint =
        "the server's " + session_->idle_timeouts + ", which a wait for slow input or output can exceed";
  }
  throw std::move(error);
}

void Client::refused(const Result& result) const {
  ServerError error(result);
  if (error.state == sqlstate::cancelled && !session_->statement_timeout.empty()) {
    error.hint = "the server's statement_timeout is " + session_->statement_timeout;
  }
  if (error.state == sqlstate::deadlock) error.hint = "the other transaction goes on, so a retry may succeed";
  throw std::move(error);
}

void Client::receive(short events) const {
  if (!wait(events)) return;
  if (PQconsumeInput(connection_) == 0) lost();
}

// The server may stop reading until its notices are read, so a writer reads too.
void Client::flush(int sent) const {
  if (sent <= 0 && PQstatus(connection_) == CONNECTION_BAD) lost();
  if (sent <= 0) throw failure("nothing could be sent to PostgreSQL: " + message_of(connection_));
  for (int unsent = PQflush(connection_); unsent != 0; unsent = PQflush(connection_)) {
    if (unsent < 0) lost();
    receive(POLLIN | POLLOUT);
  }
}

Result Client::next() const {
  while (PQisBusy(connection_) != 0) receive(POLLIN);
  Result result(PQgetResult(connection_));
  session_->warnings.show_new(services_);
  if (!result || result.status() != PGRES_FATAL_ERROR) return result;
  if (field_of(result.get(), PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR") lost();
  last();  // The connection is free only once the script's end has been read.
  refused(result);
}

Result Client::last() const {
  Result kept;
  while (Result result = next()) {
    if (is_copying(result)) throw mistake("COPY can't use STDIN or STDOUT here");
    kept = std::move(result);
  }
  return kept;
}

void Client::send(const std::string& sql, const Parameters& parameters) const {
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
  for (const auto& [text, type, is_binary] : parameters) {
    values.push_back(text ? text->c_str() : nullptr);
    lengths.push_back(text ? to_offset(text->size()) : 0);
    formats.push_back(is_binary ? 1 : 0);
  }
  flush(PQsendQueryParams(connection_, sql.c_str(), static_cast<int>(values.size()),
                          types_of(parameters).data(), values.data(), lengths.data(), formats.data(), 0));
}

Result Client::run(const std::string& sql) const {
  flush(PQsendQuery(connection_, sql.c_str()));
  return last();
}

Result Client::run(const std::string& sql, const Parameters& parameters) const {
  send(sql, parameters);
  return last();
}

Result Client::describe(const std::string& sql, const Parameters& parameters) const {
  flush(PQsendPrepare(connection_, "", sql.c_str(), static_cast<int>(parameters.size()),
                      types_of(parameters).data()));
  last();
  flush(PQsendDescribePrepared(connection_, ""));
  return last();
}

void Client::start_rows(const std::string& sql, const Parameters& parameters) const {
  send(sql, parameters);
  if (PQsetSingleRowMode(connection_) == 0) throw bug("libpq won't give rows one at a time");
}

Result Client::next_row() const {
  Result result = next();
  if (result && result.status() == PGRES_SINGLE_TUPLE) return result;
  last();
  return {};
}

void Client::start_copy(const std::string& sql) const {
  flush(PQsendQuery(connection_, sql.c_str()));
  while (const Result result = next()) {
    if (result.status() == PGRES_COPY_IN) return;
  }
  throw bug("a COPY didn't start");
}

void Client::put_copy(std::string_view bytes) const {
  for (std::size_t at = 0; at < bytes.size(); at += copy_message_bytes) {
    const std::string_view part = bytes.substr(at, copy_message_bytes);
    flush(PQputCopyData(connection_, part.data(), static_cast<int>(part.size())));
  }
}

std::size_t Client::end_copy() const {
  flush(PQputCopyEnd(connection_, nullptr));
  const Result copied = next();
  last();
  return copied.changed();
}

void Client::start_copy_out(const std::string& sql) const {
  flush(PQsendQuery(connection_, sql.c_str()));
  const Result result = next();
  if (!result || result.status() != PGRES_COPY_OUT) throw bug("a COPY didn't start");
}

std::string_view Client::next_copied(Message& owner) const {
  while (true) {
    char* bytes = nullptr;
    const int size = PQgetCopyData(connection_, &bytes, /*async=*/1);
    owner.reset(bytes);
    if (size > 0) return {bytes, static_cast<std::size_t>(size)};
    if (size < -1) lost();
    if (size == -1) break;
    receive(POLLIN);
  }
  last();  // It throws if the COPY has failed.
  return {};
}

void Client::start_stream(const std::string& command) const {
  flush(PQsendQuery(connection_, command.c_str()));
  const Result result = next();
  if (!result || result.status() != PGRES_COPY_BOTH) throw failure("the server started no stream of changes");
}

std::string_view Client::take_streamed(Message& owner) const {
  char* bytes = nullptr;
  int size = PQgetCopyData(connection_, &bytes, /*async=*/1);
  if (size == 0) {
    if (PQconsumeInput(connection_) == 0) lost();
    size = PQgetCopyData(connection_, &bytes, /*async=*/1);
  }
  owner.reset(bytes);
  if (size >= 0) return {bytes, static_cast<std::size_t>(size)};
  if (size < -1) lost();
  next();  // It throws the server's reason, if there is one.
  throw outage("PostgreSQL has ended the stream of changes, as it does when it shuts down");
}

void Client::interrupt() const {
  if (PQtransactionStatus(connection_) != PQTRANS_ACTIVE) return;
  const std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> cancel(PQgetCancel(connection_), PQfreeCancel);
  std::array<char, 256> ignored{};
  PQcancel(cancel.get(), ignored.data(), ignored.size());
  try {
    while (const Result result = next()) {
      if (result.status() == PGRES_COPY_IN) flush(PQputCopyEnd(connection_, "the run has failed"));
      if (result.status() == PGRES_COPY_OUT) discard_copy_out(connection_);
    }
  } catch (const ServerError&) {
    return;  // It is how an interrupted statement ends.
  }
}

std::string Client::literal(std::string_view text) const {
  const std::unique_ptr<char, decltype(&PQfreemem)> escaped(
      PQescapeLiteral(connection_, text.data(), text.size()), PQfreemem);
  if (!escaped) throw failure(message_of(connection_));
  return escaped.get();
}

}  // namespace weir::pg
