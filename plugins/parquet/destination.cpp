#include "parquet/destination.hpp"

#include <arrow/util/compression.h>

#include "parquet/file_writer.hpp"
#include "parquet/status.hpp"

namespace weir::pq {
namespace {

/// In a wide table, groups of a few rows would make the footer larger than the values.
std::uint64_t default_batch_bytes(const DestinationSetup& setup) {
  constexpr std::uint64_t usual = std::uint64_t{32} << 20;
  constexpr std::uint64_t for_each_leaf = std::uint64_t{64} << 10;
  if (setup.file_per_batch() || !is_wide(setup.input_schema())) return usual;
  return count_leaves(setup.input_schema()) * for_each_leaf;
}

arrow::Compression::type compression_named(const std::string& name) {
  std::string arrows_name = name;
  if (name == "none") arrows_name = "uncompressed";
  if (name == "lz4") arrows_name = "lz4_raw";
  const auto type = ok(arrow::util::Codec::GetCompressionType(arrows_name));
  if (!arrow::util::Codec::IsAvailable(type)) {
    throw mistake("this build of Apache Arrow lacks " + name).in_option("compression");
  }
  return type;
}

}  // namespace

struct ParquetDestination::State {
  void start_file() { file.emplace(services, schema, schemas, compression, workers.get()); }
  void end_file() {
    if (file) file->finish();
    file.reset();
  }

  Services services;
  bool file_per_batch;
  arrow::Compression::type compression;
  Schema schema;
  ArrowSchemas schemas;
  std::unique_ptr<ColumnWorkers> workers;
  std::optional<FileWriter> file;
};

Description ParquetDestination::describe() {
  return Description(
             "parquet",
             "Writes a Parquet file.\n"
             "Each batch is a row group, or with {batch} in the path a file. A column whose values repeat "
             "gets a dictionary.")
      .uses_files()
      .extensions({".parquet"})
      .option<std::string>("compression", "How pages are compressed.", "snappy")
      .choices({"snappy", "zstd", "gzip", "lz4", "brotli", "none", "uncompressed"})
      .example(R"({"path": "orders.parquet", "compression": "zstd"})");
}

ParquetDestination::ParquetDestination(const Options& options, DestinationSetup& setup)
    : state_(std::make_unique<State>(setup.services(), setup.file_per_batch(),
                                     compression_named(options.get<std::string>("compression")),
                                     setup.input_schema(), ArrowSchemas(setup.input_schema()))) {
  setup.encoded = setup.input_schema();
  setup.default_max_size = default_batch_bytes(setup);
}

ParquetDestination::~ParquetDestination() = default;

void ParquetDestination::open() {
  if (const std::size_t threads = state_->services.threads(); threads > 1) {
    state_->workers = std::make_unique<ColumnWorkers>(threads);
  }
  if (!state_->file_per_batch) state_->start_file();
}

Chunk ParquetDestination::encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const {
  if (chunk.columns.empty() && chunk.rows > 0) throw failure("Parquet can't hold rows that have no columns");
  return state_->schemas.encode(chunk, costs, bad);
}

void ParquetDestination::write(const Chunk& piece, BadRows& /*bad*/) {
  if (!state_->file) state_->start_file();
  state_->file->write(piece);
}

void ParquetDestination::end_batch(BadRows& /*bad*/) {
  if (state_->file_per_batch) {
    state_->end_file();
  } else {
    state_->file->end_row_group();
  }
}

void ParquetDestination::finish() { state_->end_file(); }

void ParquetDestination::abort() { state_->file.reset(); }

}  // namespace weir::pq
