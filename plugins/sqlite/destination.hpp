// The destination `sqlite`.
#pragma once

#include <weir/destination.hpp>

#include "sqlite/store.hpp"

namespace weir::sqlite {

class SqliteDestination final : public Destination {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  SqliteDestination(const Options& options, DestinationSetup& setup);
  SqliteDestination(const SqliteDestination&) = delete;
  SqliteDestination& operator=(const SqliteDestination&) = delete;
  ~SqliteDestination() override { store_.close(); }

  bool record(const std::string& plan, const std::string& step) override {
    return store_.keep({plan, step}, services_);
  }
  void open() override { store_.open(services_); }
  Chunk encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const override;
  void write(const Chunk& piece, BadRows& bad) override;
  void end_batch(BadRows& /*bad*/) override { batch_rows_ = 0; }
  void finish() override { store_.begin(); }  // With no rows, there is still a table to make or to empty.
  void prepare() override { store_.prepare(); }
  void commit() override { store_.commit(services_); }
  void abort() override { store_.close(); }

 private:
  Services services_;
  Store& store_;
  Target& target_;
  std::size_t batch_rows_ = 0;
};

}  // namespace weir::sqlite
