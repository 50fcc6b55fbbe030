#include "parquet/ipc_destination.hpp"

#include <arrow/ipc/writer.h>
#include <arrow/util/compression.h>

#include "parquet/status.hpp"
#include "parquet/streams.hpp"
#include "parquet/to_arrow.hpp"

namespace weir::pq {
namespace {

bool wants_stream(const Options& options) {
  if (const auto format = options.find<std::string>("format")) return *format == "stream";
  const std::string path = options.find<std::string>("path").value_or("");
  return path == "-" || path.find(".arrows", path.rfind('/') + 1) != std::string::npos;
}

arrow::ipc::IpcWriteOptions settings_in(const Options& options) {
  auto settings = arrow::ipc::IpcWriteOptions::Defaults();
  settings.use_threads = false;
  settings.memory_pool = arrow::system_memory_pool();
  const auto compression = options.get<std::string>("compression");
  if (compression != "none") {
    settings.codec = ok(arrow::util::Codec::Create(compression == "zstd" ? arrow::Compression::ZSTD
                                                                         : arrow::Compression::LZ4_FRAME));
  }
  return settings;
}

}  // namespace

struct ArrowDestination::State {
  /// Throws what the host threw, where that is why Arrow has failed.
  void check(const arrow::Status& status) const {
    output->failure().rethrow_if_any();
    ok(status);
  }

  void start_file() {
    output = std::make_shared<OutputStream>(services.create().file);
    auto made = is_stream ? arrow::ipc::MakeStreamWriter(output, schemas.stored(), settings)
                          : arrow::ipc::MakeFileWriter(output, schemas.stored(), settings);
    check(made.status());
    writer = std::move(made).ValueUnsafe();
  }

  void end_file() {
    if (!writer) return;
    check(writer->Close());
    check(output->Close());
    writer.reset();
  }

  Services services;
  bool file_per_batch;
  bool is_stream;
  arrow::ipc::IpcWriteOptions settings;
  ArrowSchemas schemas;
  std::vector<Chunk> batch;
  std::shared_ptr<OutputStream> output;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> writer;
};

Description ArrowDestination::describe() {
  return Description("arrow",
                     "Writes Arrow's file format, which is Feather's too, or its stream format.\n"
                     "Each batch is a record batch. Types are kept as in Parquet.")
      .uses_files()
      .extensions({".arrow", ".feather", ".arrows"})
      .optional<std::string>("format",
                             "By default, a stream for standard output and .arrows, and else a file.")
      .choices({"file", "stream"})
      .option<std::string>("compression", "How buffers are compressed.", "none")
      .choices({"none", "lz4", "zstd"})
      .example(R"({"path": "orders.arrow", "compression": "zstd"})");
}

ArrowDestination::ArrowDestination(const Options& options, DestinationSetup& setup)
    : state_(std::make_unique<State>(setup.services(), setup.file_per_batch(), wants_stream(options),
                                     settings_in(options), ArrowSchemas(setup.input_schema()))) {
  setup.encoded = setup.input_schema();
  setup.default_max_size = std::uint64_t{setup.file_per_batch() ? 32U : 4U} << 20;
}

ArrowDestination::~ArrowDestination() = default;

void ArrowDestination::open() {
  if (!state_->file_per_batch) state_->start_file();
}

Chunk ArrowDestination::encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const {
  if (chunk.columns.empty() && chunk.rows > 0) throw failure("Arrow files need a column to hold rows");
  return state_->schemas.encode(chunk, costs, bad);
}

void ArrowDestination::write(const Chunk& piece, BadRows& /*bad*/) { state_->batch.push_back(piece); }

void ArrowDestination::end_batch(BadRows& /*bad*/) {
  State& state = *state_;
  if (state.batch.empty()) return;
  if (!state.writer) state.start_file();
  state.check(state.writer->WriteRecordBatch(*state.schemas.join(state.batch, *arrow::system_memory_pool())));
  state.batch.clear();
  if (state.file_per_batch) state.end_file();
}

void ArrowDestination::finish() { state_->end_file(); }

}  // namespace weir::pq
