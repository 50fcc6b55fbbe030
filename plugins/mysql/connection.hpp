// Running statements, in a session that no setting of the server's changes the values of.
#pragma once

#include <functional>

#include "mysql/json_numbers.hpp"
#include "mysql/link.hpp"
#include "tables/warnings.hpp"

namespace weir::my {

/// In seconds: the most that every server takes for each of its timeouts.
inline constexpr int longest_timeout = 2'147'483;

/// What one statement gave.
struct Result {
  std::vector<TextList> rows;  // A null is empty text.
  std::uint64_t affected = 0;  // An update counts the rows that it finds, changed or not.
  unsigned warnings = 0;
};

struct Warning {
  bool is_note = false;
  unsigned code = 0;
  std::string message;
};

/// What the server says of itself.
struct Server {
  bool is_mariadb = false;
  unsigned long version = 0;  // 10.11.5 is 101105.
  std::string place;          // Equal for the connections to one server, and perhaps for those to its clone.
  std::string user;
  std::string database;  // The connection's default, if it has one.
  std::size_t max_packet = 0;
  bool loads_data = false;  // It allows LOAD DATA LOCAL.
  std::string wait_timeout;
  JsonNumbers json_numbers = JsonNumbers::AsWritten;
};

/// Everything that waits throws Stopped once the run is cancelled, and a failure if the connection is lost.
class Connection {
 public:
  Connection(Address address, Services services, std::optional<Link::Clock::time_point> deadline = {});
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Ends it. The server rolls back what is not committed, and is told to stop what it is still doing.
  void abandon() noexcept;

  const Server& server() const { return server_; }
  Services services() const { return services_; }
  const Address& address() const { return address_; }
  Link& link() { return link_; }

  /// Runs any number of statements, up to the first that fails, and gives the result of the last.
  Result run(std::string_view sql);
  /// The same, with each one's result.
  void run_each(std::string_view sql, const std::function<void(Result)>& take);
  /// Runs one query, and shows `visit` its rows as they come. A null is empty text.
  void each_row(std::string_view sql, const std::function<void(std::span<const std::string_view>)>& visit);
  /// Gives false where run() would throw.
  bool try_to_run(std::string_view sql) noexcept;
  /// Runs a LOAD DATA LOCAL, whose file is `bytes`.
  Result load(std::string_view sql, std::string_view bytes);
  /// The first value of the first row, or empty text.
  std::string value(std::string_view sql);

  static constexpr const char* plain_commit = "commit and no chain no release";
  /// Calls published() if its outcome is unknown. `sql` is any statement that commits.
  void commit(std::string_view sql = plain_commit);

  /// Those of the last statement, as far as the server keeps them.
  std::vector<Warning> warnings();
  /// Shows the user what is more than a note, unless it has been shown.
  void show(const std::vector<Warning>& warnings);

  /// Whether both reach one running server, whatever names led there.
  bool shares_server_with(const Connection& other);
  /// Whether a backslash in a string starts an escape, as the session's sql_mode has it.
  bool has_backslash_escapes();

  /// Throws the library's error: a ServerError, unless the connection is gone.
  [[noreturn]] void fail(unsigned code, const char* state, const char* message) const;

 private:
  [[noreturn]] void fail() const;
  int send(std::string_view sql);
  Result take_result();

  Address address_;
  Services services_;
  Link link_;
  bool needs_no_stopping_;  // It has been abandoned, or is itself a last try.
  Server server_;
  std::string badge_;  // The name of a lock that this session holds, by which others can find it.
  tables::Warnings shown_{"MySQL"};
};

}  // namespace weir::my
