// One file in Arrow's file format or its stream format, open to read.
#pragma once

#include <arrow/ipc/reader.h>

#include <weir/type.hpp>
#include "parquet/streams.hpp"

namespace weir::pq {

class IpcInput {
 public:
  /// Reads the schema. A pipe is read as it comes.
  IpcInput(Services services, std::string path);

  const std::string& path() const { return path_; }
  const Schema& schema() const { return schema_; }
  /// The next batch, which has been checked; or null at the end.
  std::shared_ptr<arrow::RecordBatch> next();

 private:
  class Bytes;

  template <class Body>
  auto guard(Body body);

  std::string path_;
  std::shared_ptr<Bytes> bytes_;
  std::shared_ptr<InputStream> seekable_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> file_;
  int next_batch_ = 0;
  std::shared_ptr<arrow::RecordBatchReader> stream_;
  Schema schema_;
};

}  // namespace weir::pq
