#include "postgres/connection.hpp"

#include <fmt/core.h>

namespace weir::pg {
namespace {

/// Has the server notice that we have gone, even while it waits for a lock, and so let go of its own.
std::string watch_statement(bool is_local) {
  return fmt::format("select set_config('client_connection_check_interval', '1000', {})", is_local);
}

}  // namespace

Connection::Connection(const Address& address, Services services) : raw_(address.lent) {
  if (address.lent) {
    borrow(services);
    return;
  }
  owned_ = connect_to(address.url, session_, services);
  raw_ = owned_.get();
  PQsetnonblocking(raw_, 1);
  session_.ask(client(services));
  ask_to_be_watched(client(services));
}

Connection::~Connection() {
  if (!owned_ && raw_) give_back();
}

// Behind a pooler, no setting may outlast a transaction.
void Connection::ask_to_be_watched(const Client& client) {
  try {
    client.run(watch_statement(/*is_local=*/session_.is_pooled));
    if (session_.is_pooled) watched_ = Watched::InTransactions;
  } catch (const ServerError&) {
    watched_ = Watched::Never;  // Servers before 14, and those on Windows, can't.
  }
}

void Connection::give_back() noexcept {
  PQsetnonblocking(raw_, lender_nonblocking_);
  if (!lender_encoding_.empty()) PQsetClientEncoding(raw_, lender_encoding_.c_str());
}

void Connection::borrow(Services services) {
  const auto status = PQtransactionStatus(raw_);
  if (status != PQTRANS_IDLE && status != PQTRANS_INTRANS) {
    throw failure("the lent connection is closed, busy, or in a transaction that has failed")
        .in_option("connection");
  }
  const std::string_view encoding = PQparameterStatus(raw_, "client_encoding");
  if (encoding != "UTF8") {
    lender_encoding_ = encoding;
    if (PQsetClientEncoding(raw_, "UTF8") != 0) throw failure(message_of(raw_));
  }
  lender_nonblocking_ = PQisnonblocking(raw_);
  PQsetnonblocking(raw_, 1);
  try {
    session_.ask(client(services).patient());
  } catch (...) {
    give_back();
    throw;
  }
}

void Connection::begin(Services services, std::string_view modes) {
  if (in_transaction()) return;
  state_ = PQtransactionStatus(raw_) == PQTRANS_INTRANS ? State::Savepoint : State::Transaction;
  std::string sql = state_ == State::Savepoint ? "savepoint weir" : fmt::format("begin {}", modes);
  if (watched_ == Watched::InTransactions) sql += "; " + watch_statement(/*is_local=*/true);
  client(services).patient().run(sql);
}

void Connection::check_constraints(Services services) {
  if (state_ == State::Transaction) client(services).run("set constraints all immediate");
  if (state_ != State::Savepoint) return;
  // The lender's constraints must stay deferred.
  client(services).run(
      "savepoint weir_check; set constraints all immediate; rollback to weir_check; release weir_check");
}

void Connection::commit(Services services) {
  if (!in_transaction()) return;
  if (PQtransactionStatus(raw_) == PQTRANS_INERROR) throw bug("a failed transaction was to be committed");
  try {
    client(services).patient().run(state_ == State::Savepoint ? "release weir" : "commit");
    state_ = State::Idle;
  } catch (const ServerError&) {
    throw;
  } catch (Error& error) {
    services.published();
    error.hint = "this was during the commit, which may have gone through";
    throw;
  } catch (const Stopped&) {
    services.published();
    throw;
  }
}

void Connection::rollback(Services services) {
  const State state = std::exchange(state_, State::Idle);
  if (!raw_ || PQstatus(raw_) == CONNECTION_BAD) return;
  const bool would_run_on =
      watched_ == Watched::Never || (watched_ == Watched::InTransactions && state == State::Idle);
  if (owned_ && !would_run_on && PQtransactionStatus(raw_) == PQTRANS_ACTIVE) {
    owned_.reset();
    raw_ = nullptr;
    return;
  }
  const Client patient = client(services).patient();
  patient.interrupt();
  if (state == State::Idle || PQtransactionStatus(raw_) == PQTRANS_IDLE) return;
  patient.run(state == State::Savepoint ? "rollback to weir; release weir" : "rollback");
}

void Connection::abandon(Services services) noexcept try { rollback(services); } catch (const Error& error) {
  services.warn(error.message);
} catch (const Stopped&) {
  services.warn("PostgreSQL didn't answer a rollback");
}

}  // namespace weir::pg
