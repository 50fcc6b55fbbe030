// The destination `postgres`.
#pragma once

#include "postgres/loader.hpp"
#include "postgres/session.hpp"
#include "postgres/target.hpp"

namespace weir::pg {

class PostgresDestination : public Destination {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  PostgresDestination(const Options& options, DestinationSetup& setup);

  bool record(const std::string& plan, const std::string& step) override;
  void open() override;
  Chunk encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const override;
  void write(const Chunk& piece, BadRows& bad) override;
  void end_batch(BadRows& bad) override { loader_->end_batch(bad); }
  void finish() override;
  void prepare() override;
  void commit() override { session_->connection().commit(services_); }
  void abort() override;

 private:
  Client begin();
  Routes routes(const Client& client);
  void check_written(const Client& client);

  Services services_;
  Address address_;
  tables::TableOptions options_;
  Schema input_;
  Schema stored_;  // The same, under the names that the server keeps.
  std::vector<std::size_t> key_;

  Session* session_ = nullptr;
  Target target_;
  std::string upsert_name_;
  std::optional<Loader> loader_;
};

}  // namespace weir::pg
