// The source `postgres_changes`. There is one for each table.
#pragma once

#include "postgres/changes/capture.hpp"

namespace weir::pg {

class ChangesSource final : public tables::TableSource {
 public:
  static Description describe();
  static void check(const Options& options, Services services) { ChangeOptions::read(options, services); }
  static std::optional<Remembering> remembers(const Options& options, Services services);
  static std::shared_ptr<void> list_tables(const Options& options, Services services,
                                           const TableChoice& choice);
  static TextList survey_holdings(const Options& options, Services services, const HoldingsRequest& request);

  ChangesSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override;
  std::string save_state(std::uint64_t /*records*/, bool /*is_last*/) override {
    return capture_->state_of(member_);
  }
  // A commit between two tables would show half of a transaction.
  std::optional<std::uint64_t> next_stop(std::uint64_t /*records*/) override { return std::nullopt; }
  void reached(std::uint64_t /*records*/) override {}
  void committed(std::uint64_t /*records*/) override;

 private:
  enum class Copying : std::uint8_t { Awaited, Begun, Ended };

  tables::RawRows fetch() override;
  tables::Decoded decode(const tables::RawRows& rows) const override {
    return decode_changes(rows, schema_, needs_);
  }
  std::string show(const tables::RawRows& rows, std::size_t row) const override;

  void prepare_first_copy();
  TableFacts facts_for_copy();
  void begin_copying(tables::RawRows& rows);

  std::shared_ptr<Capture> capture_;
  Capture::Member& member_;
  Schema schema_;
  Needs needs_;
  Copying copying_ = Copying::Awaited;
};

}  // namespace weir::pg
