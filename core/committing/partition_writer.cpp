#include "committing/partition_writer.hpp"

#include <fmt/core.h>

#include "committing/format_run.hpp"

namespace weir::core {

PartitionWriter::PartitionWriter(Node& destination)
    : destination_(destination),
      pattern_(destination.services.output_pattern),
      set_(destination.services.file_set()),
      settings_(destination.services.files.output->settings()),
      services_(destination.services.session, destination.spec, destination.spec.options) {
  if (!settings_.shared)
    settings_.shared = std::make_shared<SharedStaging>(SharedStaging{set_.own(pattern_)});
  destination.services.files.rehearsal.emplace();
}

void PartitionWriter::add(const Chunk& rows) {
  const Partitioning& partitioning = destination_.partitioning.value();
  if (!spool_) spool_.emplace(partitioning.file_schema(), destination_.services.chunk_rows);
  std::map<std::size_t, Error> none_bad;
  spool_->add(partitioning.file_columns(rows), partitioning.paths(pattern_, rows, none_bad));
}

// Some file systems ignore the case of letters, and a link may join two folders.
void PartitionWriter::check_is_own_file(const OutputPath& path) {
  const auto identity = path.identity();
  if (path.is_stream() || !identity)
    throw failure("it is no file, so it can't be a partition").in_file(path.written());
  const auto [first, is_new] = paths_by_identity_.emplace(*identity, path.written());
  if (is_new) return;
  throw failure(
      fmt::format("the partitions {} and {} are one file here", quote(first->second), quote(path.written())))
      .in_option("partition_by");
}

FileWriter& PartitionWriter::file_at(const std::string& path, NumberedNames& names) {
  const auto [entry, is_new] = files_.try_emplace(path);
  std::unique_ptr<FileWriter>& file = entry->second;
  if (file) return *file;
  file = std::make_unique<FileWriter>(OutputPath(services_.files.file_system, set_.own(path)), settings_);
  if (is_new) {
    check_is_own_file(file->path());
    file->supersede(set_, path, names);
  } else {
    file->settings().mode = OutputSettings::Mode::Append;  // To what an earlier commit of this run wrote.
  }
  return *file;
}

void PartitionWriter::write_out() {
  if (!spool_) return;
  Setting options = destination_.spec.options;
  NumberedNames names(services_.files.file_system);
  for (std::size_t partition = 0; partition < spool_->partitions(); ++partition) {
    const std::string& path = spool_->path(partition);
    options.set("path", path);
    services_.options.emplace(options);
    FormatRun format(destination_, services_, file_at(path, names));
    spool_->read(partition, [&](const Chunk& rows) {
      services_.session.check_stop();
      format.write(rows);
    });
    format.finish();
    staged_.push_back(path);
  }
  spool_.reset();
}

void PartitionWriter::prepare() {
  write_out();
  for (const std::string& path : staged_) {
    services_.session.check_stop();
    files_.at(path)->prepare();
  }
}

void PartitionWriter::commit() {
  for (const std::string& path : std::exchange(staged_, {})) {
    std::unique_ptr<FileWriter>& file = files_.at(path);
    file->commit();
    if (!file->path().is_per_batch()) file.reset();
  }
}

void PartitionWriter::hand_over(const TakeParcel& take) {
  for (const std::string& path : std::exchange(staged_, {}))
    files_.at(path)->hand_over([&](Parcel parcel) { take(path, std::move(parcel)); });
}

}  // namespace weir::core
