#include "planning/source_files.hpp"

#include <fmt/core.h>

#include <weir/options.hpp>

#include "files/partition_folders.hpp"
#include "planning/input_options.hpp"

namespace weir::core {
namespace {

/// It goes by the names alone, so that a plan's commit, which may not see the files, finds the same.
bool names_folder(const std::string& pattern, const std::vector<MatchedFile>& files) {
  const std::string inside = (fs::path(pattern) / "").string();
  const auto next = std::ranges::lower_bound(files, inside, {}, &MatchedFile::path);
  return next != files.end() && next->path.starts_with(inside);
}

void note_of_source(Node& source, std::string note) {
  if (!source.reading.is_planned) source.services.log(Level::Note, std::move(note));
}

void note_unread_partitions(Node& source, const Schema& columns) {
  for (const auto& file : source.reading.files) {
    for (const auto& folder : partition_folders(file.path)) {
      if (find_field(columns, folder.column)) continue;
      note_of_source(source,
                     fmt::format(R"({}: a folder gives a value for {}, which is no column of the files: )"
                                 R"(set "partitions" to true to add such columns, or to false)",
                                 file.path, quote(folder.column)));
      return;
    }
  }
}

}  // namespace

Matches files_of(const StepSpec& source, FileSystem& file_system) {
  if (source.files) return {.files = *source.files};
  const ComponentInfo& info = source.info;
  const FileFormat format{info.extensions, info.is(WEIR_TEXT) || !info.extensions.empty()};
  const InputOptions options(source);
  return match_files(file_system, options.patterns, format, {options.allows_none, options.min_age});
}

bool reads_partitions(const StepSpec& source, const std::vector<MatchedFile>& files) {
  if (!is_hosts_option(source.info, "partitions")) return false;
  if (const Setting* given = source.options.find("partitions")) return given->text == "true";
  return std::ranges::any_of(InputOptions(source).patterns,
                             [&](const std::string& pattern) { return names_folder(pattern, files); });
}

std::vector<MatchedFile> list_files(Node& source) {
  Matches matches = files_of(source.spec, source.services.files.file_system);
  for (auto& note : matches.notes) note_of_source(source, std::move(note));
  return std::move(matches.files);
}

void find_files(Node& source) {
  if (!source.is(WEIR_FILES)) return;
  source.reading.files = list_files(source);
  source.services.files.expect(source.reading.files);
  source.reading.tally.list(source.reading.files);
  find_partitions(source, source.reading.files);
}

void find_partitions(Node& source, const std::vector<MatchedFile>& files) {
  if (!reads_partitions(source.spec, files)) return;
  Partitions& partitions = source.reading.partitions;
  partitions = Partitions(files);
  const Setting* types = source.spec.options.find("types");
  if (!types || source.spec.info.option("types")->type != "map<text>") return;

  Setting own_types = Setting::map();
  for (const auto& entry : types->items) {
    const Type type = for_option("types", [&] { return Type::parse(entry.text); });
    const bool is_partition = partitions.declare(entry.key, type);
    if (!is_partition) own_types.items.push_back(entry);
  }
  if (own_types.items.size() == types->items.size()) return;
  Setting options = source.spec.options;
  options.set("types", std::move(own_types));
  source.instance.reset();
  source.services.options.emplace(std::move(options));
  source.instance = std::make_unique<Instance>(source.services, Instance::Voice::Muted);
  source.instance->voice = Instance::Voice::Heard;
}

void renew_instance(Node& source) {
  source.instance->voice = Instance::Voice::Muted;
  source.instance.reset();
  source.reading.pins.clear();
  source.instance = std::make_unique<Instance>(source.services, Instance::Voice::Muted);
  source.instance->voice = Instance::Voice::Heard;
}

void add_path_columns(Node& source, Schema& columns) {
  if (!source.is(WEIR_FILES)) return;
  const Setting& options = source.spec.options;
  const Setting* infer = options.find("infer");
  for (auto& note : source.reading.partitions.add_to(columns, !infer || infer->text != "none")) {
    note_of_source(source, std::move(note));
  }
  if (is_hosts_option(source.spec.info, "partitions") && !options.find("partitions")) {
    note_unread_partitions(source, columns);
  }

  const Setting* filename = options.find("filename");
  if (!filename) return;
  if (std::ranges::find(columns, filename->text, &Field::name) != columns.end()) {
    throw mistake("the input has a column " + quote(filename->text) + " already")
        .in_option("filename")
        .with_hint("choose another name");
  }
  columns.push_back({filename->text, Kind::Text});
  source.reading.adds_filename = true;
}

}  // namespace weir::core
