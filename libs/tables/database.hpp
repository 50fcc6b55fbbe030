// What a database supplies to become a destination: a Database, and through that a Table (table.hpp). The
// rest is written once, in these layers, each of which uses only those below it:
//
//   destination, keeper                the host's calls
//   store                              the transaction that the destinations in one database share
//   forecast                           what a load would do, for `check --connect`
//   load                               one destination's table and rows
//   definition, replace, recreate,     the statements, the guards and their messages
//   sweeps, plan_records, state_table
//
// A Writer does what its Mapping's action says. For all but a plain insert, steps.hpp has the statements, and
// staged_rows.hpp runs them. `sync` and `replace_by` ask nothing more of a writer: they delete apart from it.
#pragma once

#include "tables/names.hpp"
#include "tables/table.hpp"

namespace weir::tables {

class KeyMaker;

/// Where databases differ in their SQL and their habits.
struct Dialect {
  std::string product;  // As messages call it.
  std::string file;     // What messages name, where the database is a file.
  std::size_t max_columns = 0;
  std::string key_constraint;  // What gives a new table its unique index.
  std::string add_column;      // ALTER TABLE's words for a column that another run may be adding too.
  std::string moment_column;   // Declares a column that says when its row was written.
  std::string now;             // The value for such a column.
  std::string key_text =
      "TEXT";  // Declares a short text that is part of the key of one of weir's own tables.
  std::string long_text = "TEXT";  // Declares a text of any length and any characters in such a table.
  /// Quotes a name in a statement that a hint gives the user to run.
  std::string (*user_name)(std::string_view name) = sql_name;

  /// Nobody can change a table during a transaction, so each starts by defining the tables anew. Otherwise
  /// they are defined once, and their types are checked before each commit.
  bool defines_in_each_transaction = false;
  /// A transaction locks others out of the whole database, so none is kept open to wait for a first row: the
  /// one that tries the definitions out is rolled back. It needs `defines_in_each_transaction`.
  bool waits_outside_transactions = false;
};

/// One connection, used only on the thread that started the run. Its failures are thrown as Error.
class Database {
 public:
  explicit Database(Dialect dialect) : dialect_(std::move(dialect)) {}
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  virtual ~Database() = default;

  const Dialect& dialect() const { return dialect_; }

  /// Starts a transaction, or a savepoint in that of a program that lent the connection.
  virtual void begin() = 0;
  /// Starts one that only reads, and creates nothing. Gives false, and starts none, if the database is
  /// missing.
  virtual bool begin_looking() = 0;
  /// Finds all that would make commit() fail, such as a deferred constraint.
  virtual void prepare() = 0;
  /// If it fails, and may have gone through all the same, it calls Services::published().
  virtual void commit() = 0;
  /// Does nothing where no transaction is open.
  virtual void roll_back() noexcept = 0;
  /// The last call: rolls back, and lets go of whatever refers to a component.
  virtual void close() noexcept { roll_back(); }
  /// Waits until no other connection has locked the number, and keeps it until this one ends. Gives false
  /// where there is no such lock to be had.
  virtual bool lock_session(std::int64_t /*number*/) { return false; }

  // For a forecast, after begin_looking().
  /// Throws a failure where no table in it could be written.
  virtual void check_may_write() {}
  /// Throws a failure where create_table() would. Lists what must be made first, as `create the schema "s"`.
  virtual TextList foresee_creating(const std::string& /*name*/, bool /*creates_schema*/) { return {}; }

  // The rest is called within a transaction.

  /// Runs a statement with `texts` bound to `$1`, `$2`..., which stand in it once each and in that order.
  /// Answers whether it gave a row.
  virtual bool run(const std::string& sql, const TextList& texts) = 0;
  /// The same for an INSERT of one row, which is left out if its key is there. Answers whether it went in.
  virtual bool insert_unless_there(const std::string& insert, const TextList& texts);
  /// Runs an INSERT, UPDATE or DELETE. Gives how many rows it met, even those that it left as they were.
  virtual std::uint64_t change(const std::string& sql) = 0;
  /// What a query for one count gives.
  virtual std::uint64_t count(const std::string& sql) = 0;
  /// A row's values as text. A null is empty.
  using Row = std::span<const std::string_view>;
  /// As run(), for a query whose rows may be too many to hold. `visit` doesn't use the connection.
  virtual void each_row(const std::string& sql, const TextList& texts,
                        const std::function<void(Row)>& visit) = 0;

  /// What writers do from here until end_savepoint() can be taken back. There is at most one savepoint.
  virtual void set_savepoint();
  virtual void end_savepoint(bool takes_back);

  /// The table or view that the option `table` means by `name`, or null.
  virtual std::unique_ptr<Table> find_table(const std::string& name) = 0;
  /// How a new table declares a column of this type.
  virtual std::string declaration_of(const Type& type) = 0;
  /// The same for one of the `columns` columns of a key.
  virtual std::string declaration_in_key(const Type& type, std::size_t /*columns*/) {
    return declaration_of(type);
  }
  /// Creates what find_table() will find by `name`, unless another connection gets there first. `body` is its
  /// columns and constraints.
  virtual void create_table(const std::string& name, const std::string& body) = 0;
  /// `declaration` is what the table's declaration_of() gave.
  virtual void add_column(const Table& table, const std::string& name, const std::string& declaration);
  /// Creates the schema that such a name has in it, if it has one and that is missing.
  virtual void create_schema_of(const std::string& /*name*/) {}
  /// Gives one of weir's own tables as SQL. It is created if missing, even while another run does the same.
  virtual std::string own_table(const std::string& name, const std::string& body) = 0;
  /// Creates one of weir's own tables, with the columns of a query that gives no rows, and an index on some
  /// of them. It comes after rows have been written.
  virtual void create_own_table_as(const std::string& name, const std::string& query,
                                   const TextList& indexed);
  /// Drops such a table, which is empty.
  virtual void drop_own_table(const Table& table);

  /// Null where new tables get nothing of their sources but the columns; see key_maker.hpp.
  virtual KeyMaker* key_maker() { return nullptr; }

  /// For `recreate`: from here on find_table() doesn't find it, unless the transaction is rolled back. The
  /// foreign keys that refer to it are of tables that will be dropped too. If anything else depends on it,
  /// this throws depended_on().
  virtual void drop_table(const Table& table) = 0;
  /// Deletes the rows that `condition`, in which the table is `t`, holds for. Gives their count. If that
  /// leaves a row with no parent, this or prepare() throws.
  virtual std::uint64_t delete_rows(const Table& table, const std::string& condition);

  /// Deletes all the rows of the tables, which are in job order and may refer to each other. Other tables
  /// refer to them by `from_outside`: if that leaves a row with no parent, this or prepare() throws.
  /// Gives the count for each table.
  virtual std::vector<std::uint64_t> empty(std::span<const Table* const> tables,
                                           std::vector<ForeignKey> from_outside) = 0;

 protected:
  Dialect dialect_;
};

}  // namespace weir::tables
