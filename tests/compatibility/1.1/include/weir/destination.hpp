// Destinations, a chunk at a time. row_destination.hpp and text_format.hpp are the easier ways.
// abi/destination.h gives the order of the calls.
#pragma once

#include <weir/abi/destination.h>
#include <weir/abi/forecast.h>

#include <weir/arrow.hpp>
#include <weir/changes.hpp>
#include <weir/facts.hpp>
#include <weir/fields.hpp>
#include <weir/services.hpp>
#include <weir/state.hpp>

namespace weir {

/// What a destination's constructor is given, and where it states its terms; see weir_destination_request.
class DestinationSetup {
 public:
  DestinationSetup(Services services, Schema input, bool file_per_batch, std::string load_id = {},
                   bool resumes = false)
      : services_(services),
        input_(std::move(input)),
        file_per_batch_(file_per_batch),
        load_id_(std::move(load_id)),
        resumes_(resumes) {}

  Services services() const { return services_; }
  const Schema& input_schema() const { return input_; }
  bool file_per_batch() const { return file_per_batch_; }
  /// Names a load that can be resumed, the same in each of its runs. Else it is empty.
  const std::string& load_id() const { return load_id_; }
  /// An earlier run committed rows of this load here, so what a load does first, such as emptying, is done.
  bool resumes() const { return resumes_; }

  /// Finds a column to read, and checks its type.
  template <class T = Any>
  Input<T> input(std::string_view name) const {
    return detail::find_input<T>(input_, name);
  }

  /// Those of the input, where it is one of many tables.
  TableFacts facts;

  /// Set this to have encode() called: the columns that it makes, and that write() gets.
  std::optional<Schema> encoded;
  /// The cap on a batch where the user sets none. 0 leaves it to the host.
  std::uint64_t default_max_size = 0;
  /// Rows may be rejected until their batch ends, not only in the write() that brings them.
  bool rejects_late = false;
  /// Destinations that name one store take turns, in job order.
  std::string store;

 private:
  Services services_;
  Schema input_;
  bool file_per_batch_;
  std::string load_id_;
  bool resumes_;
};

class BadRows {
 public:
  explicit BadRows(const weir_destination_output& output) : output_(&output) {}

  /// Reports a row that won't be written, in rising order. In encode(), `row` counts within the chunk; in
  /// write() and end_batch(), within the batch. Throws Stopped if the run ends there.
  WEIR_APART void reject(std::size_t row, const Error& why) {
    const weir_problem problem = detail::to_c(why);
    detail::go_on(output_->reject(output_, row, &problem));
  }

 private:
  const weir_destination_output* output_;
};

/// What Transaction::foresee() has found out.
enum class Foresight : std::uint8_t {
  None = WEIR_FORESIGHT_NONE,
  Enough = WEIR_FORESIGHT_ENOUGH,
  WantsRows = WEIR_FORESIGHT_WANTS_ROWS,
};

/// The steps that every destination goes through, at either level.
class Transaction {
 public:
  virtual ~Transaction() = default;

  /// For a destination that says shards() and uses no files: `weir commit` calls this before open(). Gives
  /// whether the store has a record that `step` has committed the rows of `plan`, and then no other call
  /// follows. Otherwise commit() must make that record along with the rows, both or neither.
  virtual bool record(const std::string& /*plan*/, const std::string& /*step*/) {
    throw bug("it says that it takes part in shards, but keeps no record of a plan");
  }
  /// Starts the I/O.
  virtual void open() {}
  /// No more rows will come.
  virtual void finish() {}
  /// For a destination with state_keeper(): makes the change in the rows' transaction, before prepare().
  /// Gives false, and does nothing, if the revision is not `change.from`.
  virtual bool store_state(const StateChange& /*change*/) {
    throw bug("it has a state keeper, but stores no state with its rows");
  }
  /// For a destination with target(), in a job that remembers: the next commit completes the load.
  virtual void complete_load() {}
  /// Does everything that can fail, short of making the rows visible.
  virtual void prepare() {}
  /// Makes the rows visible. With endless input, more batches follow.
  virtual void commit() {}
  /// Takes back everything since the last commit. Called too where open() failed.
  virtual void abort() {}

  // These change nothing. `weir check --connect` calls the first three in place of all the above: see
  // abi/forecast.h.

  /// Connects, and throws what a run would.
  virtual Foresight foresee() { return Foresight::None; }
  /// Rejects the rows of the input that a run would, counting within the chunk.
  virtual void foresee_rows(const Chunk& /*chunk*/, BadRows& /*bad*/) {}
  /// What a run would do, as in `create the table "orders"`.
  virtual TextList foreseen() { return {}; }
  /// The columns of the input that the store already keeps as text.
  virtual TextList text_columns() { return {}; }
};

/// A class derived from this has `static Description describe()` and a constructor
/// `(const Options&, DestinationSetup&)`, which has no effects.
class Destination : public Transaction {
 public:
  /// Bytes that each batch costs besides its rows. Asked after open().
  virtual std::uint64_t batch_overhead() const { return 0; }

  /// The work that needs no order: gives a row, and sets a cost, for each row of `chunk`, rejected or not.
  /// The costs start as 0. It runs on many threads at once, and beside the other functions.
  virtual Chunk encode(const Chunk& chunk, std::span<std::uint64_t> /*costs*/, BadRows& /*bad*/) const {
    return chunk;
  }

  /// The next rows of the open batch.
  virtual void write(const Chunk& piece, BadRows& bad) = 0;
  virtual void end_batch(BadRows& /*bad*/) {}
};

/// A destination that may update and delete rows, and not only add them.
class ChangingDestination : public Destination {
 public:
  /// What all its commits so far have done.
  virtual Changes changes() const = 0;

  /// Asked after open(). The next two may be called while a batch is open.
  virtual Sight sight() const { return {}; }
  virtual void see_rows(const Chunk& /*chunk*/) {}
  virtual void see_bad_row(const RejectedRow& /*row*/) {}

  /// Asked once all are open. Of those that one step stands for, the ones with a lower turn are written
  /// first.
  virtual std::uint64_t turn() { return 0; }
};

}  // namespace weir
