#include "postgres/hosts.hpp"

#include <fmt/core.h>
#include <netdb.h>
#include <poll.h>

#include <array>

#include "postgres/address.hpp"
#include "text/number_text.hpp"
#include "text/pieces.hpp"

namespace weir::pg {
namespace {

constexpr std::int64_t default_connect_seconds = 30;

struct Host {
  bool operator==(const Host&) const = default;

  std::string name;
  std::string address;  // Numeric. Empty for a Unix socket, or for all that the name stands for.
  std::string port;
};
using Hosts = std::vector<Host>;

std::string port_or_default(const char* port) { return port && *port ? port : "5432"; }

Host current_host(const PGconn* raw) { return {PQhost(raw), PQhostaddr(raw), port_or_default(PQport(raw))}; }

TextList items_of(std::string_view list) {
  TextList items(1);
  for (const char c : list) {
    if (c == ',') {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  return items;
}

/// They may come from the URL, a service or the environment.
Hosts hosts_of(PGconn* raw) {
  TextList names = items_of(setting_of(raw, "host"));
  TextList addresses = items_of(setting_of(raw, "hostaddr"));
  TextList ports = items_of(setting_of(raw, "port"));
  const std::size_t count = std::max(names.size(), addresses.size());
  names.resize(count);
  addresses.resize(count);
  ports.resize(count, std::string(ports.front()));
  Hosts hosts;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string& name = names[i].empty() ? addresses[i] : names[i];
    hosts.push_back({name, addresses[i], port_or_default(ports[i].c_str())});
  }
  return hosts;
}

TextList addresses_of(const std::string& name) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (getaddrinfo(name.c_str(), nullptr, &wanted, &first) != 0) return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owned(first, freeaddrinfo);
  TextList addresses;
  for (const addrinfo* each = first; each; each = each->ai_next) {
    std::array<char, NI_MAXHOST> text{};
    const int failed =
        getnameinfo(each->ai_addr, each->ai_addrlen, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
    if (failed == 0) addresses.emplace_back(text.data());
  }
  return addresses;
}

/// A name that stands for several addresses keeps its others.
Hosts hosts_without(const Hosts& hosts, const Host& silent) {
  Hosts rest;
  for (const Host& host : hosts) {
    const bool stands_for_it = host == Host{silent.name, "", silent.port} && !silent.address.empty();
    if (!stands_for_it) {
      rest.push_back(host);
      continue;
    }
    for (auto& address : addresses_of(host.name)) rest.push_back({host.name, std::move(address), host.port});
  }
  std::erase(rest, silent);
  return rest;
}

std::string list_of(const Hosts& hosts, std::string Host::* part) {
  TextList items;
  for (const Host& host : hosts) items.push_back(host.*part);
  return joined(items, ",");
}

void keep_warning(void* session, const PGresult* notice) {
  const char* severity = PQresultErrorField(notice, PG_DIAG_SEVERITY_NONLOCALIZED);
  if (!severity || std::string_view(severity) != "WARNING") return;
  static_cast<Session*>(session)->warnings.add(words_of(notice));
}

/// `hosts`, if there are any, take the place of the URL's.
OwnedConnection start_connecting(const std::string& url, const Hosts& hosts, Session& session,
                                 Purpose purpose) {
  const std::string names = list_of(hosts, &Host::name);
  const std::string addresses = list_of(hosts, &Host::address);
  const std::string ports = list_of(hosts, &Host::port);
  const std::array<const char*, 8> keywords{"fallback_application_name",
                                            "dbname",
                                            "client_encoding",
                                            "host",
                                            "hostaddr",
                                            "port",
                                            "replication",
                                            nullptr};
  const std::array<const char*, 8> values{"weir",
                                          url.c_str(),
                                          "UTF8",
                                          names.c_str(),
                                          addresses.c_str(),
                                          ports.c_str(),
                                          purpose == Purpose::Replication ? "database" : "",
                                          nullptr};
  OwnedConnection raw(PQconnectStartParams(keywords.data(), values.data(), /*expand_dbname=*/1), PQfinish);
  if (!raw) throw std::bad_alloc();
  PQsetNoticeReceiver(raw.get(), keep_warning, &session);
  return raw;
}

/// Gives false once the current host has been silent for `seconds`, unless that is 0.
bool await_answer(const Client& client, std::int64_t seconds) {
  PGconn* raw = client.get();
  std::optional<Host> tried;
  std::chrono::steady_clock::time_point since;
  auto step = PQstatus(raw) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
  while (step != PGRES_POLLING_OK && step != PGRES_POLLING_FAILED) {
    if (tried != current_host(raw)) {
      tried = current_host(raw);
      since = std::chrono::steady_clock::now();
    }
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - since;
    if (client.wait(step == PGRES_POLLING_READING ? POLLIN : POLLOUT)) {
      step = PQconnectPoll(raw);
    } else if (seconds > 0 && waited.count() > static_cast<double>(seconds)) {
      return false;
    }
  }
  return true;
}

Error no_connection(const TextList& reasons) {
  return outage(fmt::format("can't connect to PostgreSQL: {}", joined(reasons, "; ")));
}

}  // namespace

OwnedConnection connect_to(const std::string& url, Session& session, Services services, Purpose purpose) {
  Hosts rest;
  TextList reasons;
  while (true) {
    OwnedConnection raw = start_connecting(url, rest, session, purpose);
    const std::int64_t seconds =
        parse_int(setting_of(raw.get(), "connect_timeout")).value_or(default_connect_seconds);
    if (await_answer(Client(raw.get(), session, services), seconds)) {
      if (PQstatus(raw.get()) == CONNECTION_OK) return raw;
      reasons.push_back(message_of(raw.get()));
      throw no_connection(reasons);
    }
    const Host silent = current_host(raw.get());
    reasons.push_back(fmt::format("{}, port {}, gave no answer in {} s", silent.name, silent.port, seconds));
    const Hosts tried = hosts_of(raw.get());
    rest = hosts_without(tried, silent);
    if (rest.empty() || rest == tried) {
      throw no_connection(reasons).with_hint("\"connect_timeout\" in the URL sets how long to wait");
    }
  }
}

}  // namespace weir::pg
