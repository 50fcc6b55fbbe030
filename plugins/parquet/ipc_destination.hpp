// The destination `arrow`.
#pragma once

#include <weir/plugin.hpp>

namespace weir::pq {

class ArrowDestination : public Destination {
 public:
  static Description describe();
  ArrowDestination(const Options& options, DestinationSetup& setup);
  ~ArrowDestination() override;

  void open() override;
  Chunk encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const override;
  void write(const Chunk& piece, BadRows& bad) override;
  void end_batch(BadRows& bad) override;
  void finish() override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weir::pq
