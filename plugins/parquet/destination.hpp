// The destination `parquet`. Each batch is a row group or, with {batch} in the path, a file.
#pragma once

#include <weir/description.hpp>
#include <weir/destination.hpp>

namespace weir::pq {

class ParquetDestination : public Destination {
 public:
  static Description describe();

  ParquetDestination(const Options& options, DestinationSetup& setup);
  ~ParquetDestination() override;

  void open() override;
  Chunk encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const override;
  void write(const Chunk& piece, BadRows& bad) override;
  void end_batch(BadRows& bad) override;
  void finish() override;
  void abort() override;

 private:
  struct State;  // Keeps Arrow's headers out of this one.
  std::unique_ptr<State> state_;
};

}  // namespace weir::pq
