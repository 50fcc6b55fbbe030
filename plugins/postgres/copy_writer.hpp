// Each attempt at some rows is one COPY, under a savepoint.
#pragma once

#include "postgres/parser_settings.hpp"
#include "postgres/screen.hpp"
#include "postgres/sequences.hpp"
#include "tables/batch_writer.hpp"

namespace weir::pg {

struct CopyRoute {
  std::string into;      // What COPY names: a relation and its columns.
  std::string relation;  // Its bare name, as errors give it.
  std::string first;     // Statements to go before the COPY, each ended by a semicolon.
  /// Follows the COPY, unless that has inserted the rows itself. It is given their count, and gives nothing
  /// where they must take the exact route.
  std::function<std::optional<Changes>(std::size_t rows)> apply;
};

/// See BatchWriter::Route.
struct CopyRoutes {
  CopyRoute exact;
  std::optional<CopyRoute> bulk;
  // Statements that make and drop what the routes need. Behind a pooler, it can't outlast a transaction.
  std::string set_up;
  std::string clean_up;
};

class CopyWriter final : public tables::BatchWriter {
 public:
  CopyWriter(Client client, CopyRoutes routes, CopyFormat format, ParserSettings settings,
             Sequences sequences, std::optional<Screen> screen);

  // The job's next destination may draw on the same sequences.
  void finish() override { sequences_.move_past_ids(); }
  void prepare() override;

 private:
  void set_up();
  void start_attempt(Route route) override;
  void send(const Column& rows) override;
  Outcome end_attempt() override;
  bool has_learnt() const override { return screen_ && screen_->has_news(); }
  tables::Suspects foresee(std::span<const Column> rows) override {
    return screen_ ? screen_->suspects(rows) : tables::Suspects();
  }
  void begin_trial() override { client_.run("savepoint weir_trial"); }
  void end_trial(bool keeps) override {
    client_.run(keeps ? "release weir_trial" : "rollback to weir_trial; release weir_trial");
  }
  void undo_attempt() const { client_.run("rollback to weir_batch; release weir_batch"); }

  Client client_;
  CopyRoutes routes_;
  CopyFormat format_;
  ParserSettings settings_;
  Sequences sequences_;
  std::optional<Screen> screen_;
  bool is_set_up_ = false;
  const CopyRoute* taken_ = nullptr;
};

}  // namespace weir::pg
