// The destination `csv`.
#pragma once

#include <weir/description.hpp>
#include <weir/text_format.hpp>

#include "csv/encoder.hpp"
#include "csv/spares.hpp"

namespace weir::csv {

class CsvDestination : public TextFormat {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  CsvDestination(const Options& options, DestinationSetup& setup);

  Column encode_rows(const Chunk& chunk, BadRows& bad) const override;
  std::string resume(File& existing) override;

 private:
  CsvDestination(const Options& options, DestinationSetup& setup, LineFormat format);

  LayoutOptions layout_;
  std::string path_;
  Schema schema_;
  LineFormat format_;
  mutable Spares<Encoder> encoders_;
};

}  // namespace weir::csv
