#include "parquet/source.hpp"

#include "bytes/packed.hpp"
#include "parquet/row_group.hpp"
#include "parquet/schema_merge.hpp"
#include "parquet/statistics.hpp"

namespace weir::pq {
namespace {

arrow::TimeUnit::type unit_of(bool nanos) { return nanos ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO; }

}  // namespace

Description ParquetSource::describe() {
  return Description(
             "parquet",
             "Reads Parquet files.\n"
             "Row groups are read in parallel, and only the columns that the job uses. A type that fits "
             "none of weir's, such as a UUID or nanoseconds, becomes exact text; a map is a list of structs.")
      .uses_files()
      .shards()
      .extensions({".parquet"})
      .optional<TextMap>(
          "types",
          R"(Types for some of the columns, as {"name": "text"}. A value that doesn't fit is a bad row.)")
      .example(R"({"path": "orders/*.parquet"})");
}

void ParquetSource::check(const Options& options, Services /*services*/) {
  std::ignore = TypeOptions(options);
}

ParquetSource::ParquetSource(const Options& options, SourceSetup& setup)
    : services_(setup.services()),
      files_(setup.files()),
      kept_(files_.size()),
      is_named_alone_(files_.size() == 1 && options.find<TextList>("path") == TextList{files_.front().path}),
      notes_(setup),
      reading_(std::make_unique<Reading>()) {
  const TypeOptions types(options);
  const Share* share = setup.share();
  reading_->schema = share ? share->schema : merge_schemas(types);
  reading_->chunk_rows = services_.chunk_rows();
  setup.set_schema(reading_->schema);
  needs_ = needs_of(reading_->schema, Use::Used);
  if (share) {
    resume(*share);
    return;
  }
  watch_binary_columns(types);
  sample_binary_columns();
  if (setup.plan()) add_parts(*setup.plan());
}

ParquetSource::~ParquetSource() { reading_->bare_strings.tell(notes_); }

void ParquetSource::start(const Needs& needs) {
  needs_ = needs;
  notes_.start(reading_->schema, needs);
}

void ParquetSource::watch_binary_columns(const TypeOptions& types) {
  const Schema& schema = reading_->schema;
  const auto declared = types.match(names_of(schema));
  for (std::size_t i = 0; i < schema.size(); ++i) {
    if (!declared[i]) reading_->bare_strings.watch(i, schema[i]);
  }
}

/// For the commands that read no rows.
void ParquetSource::sample_binary_columns() {
  const auto needs = reading_->bare_strings.needs(reading_->schema);
  if (!needs) return;
  try {
    InputParquet first(open(0), files_.front().path, unit_of(int96_as_nanos_));
    sample_rows(std::make_shared<OpenFile>(std::move(first), reading_->schema, *needs), *reading_);
  } catch (const Error&) {
    return;  // Damage matters only in a column that the job uses, and then the run will meet it.
  }
}

void ParquetSource::add_parts(const PlanOutput& plan) {
  plan.set_findings(Packer().number(int96_as_nanos_).view());
  while (open_next_file()) {
    services_.stop_if_cancelled();
    const InputParquet& input = current_->input;
    const std::size_t file = next_file_ - 1;
    double rows = 0;
    for (int group = 0; group < input.row_groups(); ++group)
      rows += static_cast<double>(input.rows_in(group));
    const double row_bytes = static_cast<double>(files_[file].length.value_or(0)) / std::max(rows, 1.0);
    for (int group = 0; group < input.row_groups(); ++group) {
      plan.add_part(Packer().number(file).number(group).view(),
                    static_cast<std::uint64_t>(row_bytes * static_cast<double>(input.rows_in(group))));
    }
  }
}

void ParquetSource::resume(const Share& share) {
  int96_as_nanos_ = Unpacker(share.findings).number<bool>();
  Unpacker first(share.parts.front());
  next_file_ = first.index(files_.size());
  groups_to_skip_ = first.number<int>();
  groups_left_ = share.parts.size();
}

std::shared_ptr<InputStream> ParquetSource::open(std::size_t file) {
  if (kept_[file]) return kept_[file];
  auto stream = std::make_shared<InputStream>(open_seekable(services_, files_[file].path));
  stream->expect(0, 0);  // So that only the footer and the needed columns are fetched.
  if (!files_[file].length) kept_[file] = stream;
  return stream;
}

// INT96 timestamps are taken for microseconds until one proves finer, and then all the files are seen again.
Schema ParquetSource::merge_schemas(const TypeOptions& types) {
  SchemaMerge merge;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    services_.stop_if_cancelled();
    auto stream = open(i);
    if (stream->length() == 0) {
      pass_over_empty(files_[i]);
      continue;
    }
    const InputParquet file(std::move(stream), files_[i].path, unit_of(int96_as_nanos_));
    const auto range = file.scan_int96(services_);
    if (range.has_nanos && !int96_as_nanos_) {
      int96_as_nanos_ = true;
      return merge_schemas(types);
    }
    if (range.too_far_for_nanos && int96_as_nanos_) {
      throw failure("the INT96 timestamps have both nanoseconds and years outside 1677 to 2262")
          .in_file(file.path());
    }
    merge.add({file.path(), Type::structure(file.schema()), Type::structure(file.valued_schema())});
  }
  return merge.merged(types);
}

/// Even a table of no rows has a footer. A file that is named by itself has no rows if it has no bytes.
void ParquetSource::pass_over_empty(const InputFile& file) {
  const std::string why = "it has no bytes, not even the footer of a Parquet file";
  if (!is_named_alone_)
    throw failure(why).in_file(file.path).with_hint("it is truncated: get it again, or remove it");
  notes_.add({.cause = "no bytes", .text = why + ", so it may be truncated", .file = 0});
}

bool ParquetSource::open_next_file() {
  while (next_file_ < files_.size()) {
    const std::size_t file = next_file_++;
    auto stream = open(file);
    if (stream->length() == 0) continue;
    InputParquet input(std::move(stream), files_[file].path, unit_of(int96_as_nanos_));
    current_ = std::make_shared<OpenFile>(std::move(input), reading_->schema, needs_);
    next_group_ = groups_to_skip_;
    groups_expected_ = next_group_;
    groups_to_skip_ = 0;
    next_record_ = 1;
    for (int group = 0; group < next_group_; ++group) next_record_ += current_->input.rows_in(group);
    return true;
  }
  return false;
}

bool ParquetSource::is_wanted(int row_group) const {
  return !bounds_ || !is_outside(*current_, row_group, *bounds_);
}

/// Tells the host of this row group's columns, and of those of the next few.
void ParquetSource::fetch_ahead() {
  constexpr std::size_t groups_ahead = 4;
  const auto count = static_cast<int>(std::min(groups_ahead, groups_left_)) + 1;
  const int end = std::min(next_group_ + count, current_->input.row_groups());
  for (; groups_expected_ < end; ++groups_expected_) {
    if (is_wanted(groups_expected_)) current_->input.expect(groups_expected_, current_->selection.leaves);
  }
}

std::unique_ptr<Split> ParquetSource::next_split() {
  if (groups_left_ == 0) return nullptr;
  --groups_left_;
  while (!current_ || next_group_ == current_->input.row_groups()) {
    if (!open_next_file()) return nullptr;
  }
  fetch_ahead();
  auto split = is_wanted(next_group_) ? row_group_split(current_, *reading_, next_group_, next_record_)
                                      : null_split(current_, *reading_, next_group_, next_record_);
  next_record_ += current_->input.rows_in(next_group_);
  ++next_group_;
  return split;
}

}  // namespace weir::pq
