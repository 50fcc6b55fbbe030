// The destination `http`.
#pragma once

#include <weir/description.hpp>
#include <weir/destination.hpp>

#include "http/client.hpp"
#include "json/json_rows.hpp"

namespace weir::http {

class HttpDestination final : public Destination {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  HttpDestination(const Options& options, DestinationSetup& setup);

  void open() override { client_.emplace(endpoint_, services_); }
  /// An array has two brackets, and one comma fewer than its rows bring.
  std::uint64_t batch_overhead() const override { return as_array_ ? 1 : 0; }
  Chunk encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const override;
  void write(const Chunk& piece, BadRows& bad) override;
  void end_batch(BadRows& bad) override;
  void abort() override;
  Foresight foresee() override;
  TextList foreseen() override { return {"post to " + url_.host()}; }

 private:
  void send();
  Error refusal(const Reply& reply, std::int64_t attempts);
  std::string tally() const;

  Services services_;
  bool as_array_;
  Url url_;
  Endpoint endpoint_;
  JsonRows json_;
  std::optional<Client> client_;

  Buffer body_;
  std::uint64_t body_rows_ = 0;
  bool body_in_doubt_ = false;  // An attempt that seemed to fail may have been accepted.
  std::uint64_t batches_sent_ = 0;
  std::uint64_t rows_sent_ = 0;
  bool tally_given_ = false;
};

}  // namespace weir::http
