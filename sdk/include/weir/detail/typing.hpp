// The host's typing of abi/values.h, for a TextSource.
#pragma once

#include <weir/detail/text_records.hpp>
#include <weir/values.hpp>

namespace weir::detail {

class Typing {
 public:
  Typing(const Options& options, const SourceSetup& setup) : lent_(lent_values(setup.services())) {
    const weir_value map{
        WEIR_VALUE_MAP, {"", 0}, {"", 0}, options.entries().data(), options.entries().size()};
    call(lent_.begin_typing, &setup.services().c_host(), &map, &setup.c_request(), &raw_, &sample_);
  }
  Typing(const Typing&) = delete;
  Typing& operator=(const Typing&) = delete;
  ~Typing() { lent_.free_typing(raw_); }

  /// How many records are to be seen.
  std::uint64_t sample() const { return sample_; }

  void see(const TextRecords& records, std::size_t input) {
    for (const TextRecords::Values& column : records.columns) {
      if (column.records.empty()) continue;
      std::vector<weir_text> texts(column.records.size());
      std::vector<std::uint64_t> lines(texts.size());
      for (std::size_t i = 0; i < texts.size(); ++i) {
        texts[i] = records.value_of(column, i);
        lines[i] = records.lines[column.records[i]];
      }
      const weir_cells cells{sizeof cells, texts.data(), texts.size(), input, lines.data()};
      call(lent_.see, raw_, column.name.c_str(), &cells);
    }
  }

  const Schema& decide(bool is_whole) {
    Owned<ArrowSchema> schema;
    call(lent_.decide, raw_, is_whole ? 1U : 0U, schema.get());
    schema_ = import_schema(*schema);
    return schema_;
  }

  /// A value for each record, and a fault for each whose text doesn't fit. The others' columns are null.
  Chunk read(TextRecords& records, const Needs& needs) const {
    Chunk chunk{records.size(), {}};
    for (std::size_t i = 0; i < schema_.size(); ++i) {
      const bool has_values = needs[i].use != Use::None && !records.columns[i].records.empty();
      chunk.columns.push_back(has_values ? read_column(records, i)
                                         : Column::nulls(schema_[i].type, chunk.rows));
    }
    return chunk;
  }

 private:
  struct Misfits : weir_destination_output {
    explicit Misfits(TextRecords& records_)
        : weir_destination_output{sizeof(weir_destination_output), add}, records(records_) {}

    static weir_status add(const weir_destination_output* self, std::size_t row,
                           const weir_problem* problem) {
      Caught unheard;
      return guard(&unheard,
                   [&] { static_cast<const Misfits*>(self)->records.faults.emplace(row, from_c(*problem)); });
    }

    TextRecords& records;
  };

  Column read_column(TextRecords& records, std::size_t index) const {
    const TextRecords::Values& column = records.columns[index];
    std::vector<weir_text> texts(records.size());
    for (std::size_t i = 0; i < column.records.size(); ++i)
      texts[column.records[i]] = records.value_of(column, i);
    const weir_cells cells{sizeof cells, texts.data(), texts.size(), 0, nullptr};
    const Misfits misfits(records);
    Owned<ArrowArray> values;
    call(lent_.read, raw_, index, &cells, values.get(), &misfits);
    return import_column(std::move(values), schema_[index].type);
  }

  const weir_host_values& lent_;
  weir_typing* raw_ = nullptr;
  std::uint64_t sample_ = 0;
  Schema schema_;
};

}  // namespace weir::detail
