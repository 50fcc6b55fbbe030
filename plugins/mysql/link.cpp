#include "mysql/link.hpp"

#include <errmsg.h>
#include <poll.h>
#include <sys/socket.h>

#include "text/pieces.hpp"

namespace weir::my {
namespace {

constexpr int poll_milliseconds = 100;
// The library makes its calls on a stack of their own, which must do for resolving names and for TLS.
constexpr std::size_t stack_bytes = std::size_t{512} << 10;

using Offer = std::optional<std::string_view>;

int open_offer(void** opened, const char* /*name*/, void* offer) {
  *opened = offer;
  return static_cast<Offer*>(offer)->has_value() ? 0 : 1;
}

int read_offer(void* offer, char* buffer, unsigned capacity) {
  std::string_view& rest = **static_cast<Offer*>(offer);
  const std::size_t count = rest.copy(buffer, capacity);
  rest.remove_prefix(count);
  return static_cast<int>(count);
}

void close_offer(void* /*offer*/) {}

int refuse_file(void* /*offer*/, char* message, unsigned capacity) {
  constexpr std::string_view why = "the server asked for a file of this machine, and weir sends none";
  message[why.copy(message, capacity - 1)] = '\0';
  return CR_UNKNOWN_ERROR;
}

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace

Link::Link(const Address& address, Services services, std::optional<Clock::time_point> deadline)
    : services_(services), deadline_(deadline) {
  TextList refusals;
  for (const Host& host : address.hosts) {
    host_ = host;
    if (connect(address, host)) return;
    refusals.emplace_back(mysql_error(get()));
  }
  throw outage("can't connect to MySQL: " + joined(refusals, "; ")).in_option("url");
}

void Link::prepare_handle(const Address& address) {
  handle_.reset(mysql_init(nullptr));
  if (!handle_) throw std::bad_alloc();
  const unsigned sends_data = 1;
  const auto encrypts = static_cast<my_bool>(address.tls != Tls::Disabled);
  const auto verifies = static_cast<my_bool>(address.tls == Tls::VerifyIdentity);
  mysql_options(get(), MYSQL_OPT_NONBLOCK, &stack_bytes);
  mysql_options(get(), MYSQL_READ_DEFAULT_GROUP, "weir");
  mysql_options(get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
  mysql_options(get(), MYSQL_OPT_CONNECT_TIMEOUT, &address.connect_timeout);
  mysql_options(get(), MYSQL_OPT_LOCAL_INFILE, &sends_data);
  mysql_set_local_infile_handler(get(), open_offer, read_offer, close_offer, refuse_file, &offered_);
  if (encrypts != 0) {
    mysql_ssl_set(get(), or_null(address.ssl_key), or_null(address.ssl_cert), or_null(address.ssl_ca),
                  nullptr, nullptr);
  }
  mysql_options(get(), MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
}

bool Link::connect(const Address& address, const Host& host) {
  prepare_handle(address);
  // The library takes "localhost" for the socket, and would pass over the port.
  if (host.port != 0 && address.socket.empty()) {
    const unsigned protocol = MYSQL_PROTOCOL_TCP;
    mysql_options(get(), MYSQL_OPT_PROTOCOL, &protocol);
  }
  const bool is_connected =
      call(mysql_real_connect_start, mysql_real_connect_cont, get(), or_null(host.name),
           or_null(address.user), or_null(address.password), or_null(address.database), host.port,
           or_null(address.socket), CLIENT_MULTI_STATEMENTS | CLIENT_FOUND_ROWS) != nullptr;
  if (!is_connected) return false;
  if (address.tls >= Tls::Required && !mysql_get_ssl_cipher(get())) {
    throw failure("the server offers no TLS, which ssl_mode requires").in_option("url");
  }
  // An option file may ask for this, which would go on without the open transaction.
  const my_bool reconnects = 0;
  mysql_options(get(), MYSQL_OPT_RECONNECT, &reconnects);
  return true;
}

void Link::cut() {
  shutdown(mysql_get_socket(get()), SHUT_RDWR);
  is_cut_ = true;
}

// A call can't be left half made, so giving up makes it fail.
int Link::wait(int awaited) {
  pollfd socket{mysql_get_socket(get()), 0, 0};
  if ((awaited & MYSQL_WAIT_READ) != 0) socket.events |= POLLIN;
  if ((awaited & MYSQL_WAIT_WRITE) != 0) socket.events |= POLLOUT;
  const bool may_time_out = (awaited & MYSQL_WAIT_TIMEOUT) != 0;
  const auto timeout = Clock::now() + std::chrono::milliseconds(mysql_get_timeout_value_ms(get()));
  while (true) {
    const bool gives_up = deadline_ ? Clock::now() >= *deadline_ : services_.cancelled();
    if (gives_up) {
      cut();
      return MYSQL_WAIT_TIMEOUT;
    }
    if (poll(&socket, 1, poll_milliseconds) > 0) return awaited & (MYSQL_WAIT_READ | MYSQL_WAIT_WRITE);
    if (may_time_out && Clock::now() >= timeout) return MYSQL_WAIT_TIMEOUT;
  }
}

void Link::throw_given_up() const {
  if (deadline_) throw failure("MySQL didn't answer in time");
  throw Stopped{WEIR_CANCELLED};
}

}  // namespace weir::my
