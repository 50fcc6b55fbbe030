#include "planning/partitioning.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "chunks/losses.hpp"
#include "files/partition_folders.hpp"
#include "files/plain_name.hpp"
#include "loading/plugin_info.hpp"
#include "text/value_text.hpp"

namespace weir::core {
namespace {

constexpr std::size_t most_name_bytes = 255;

std::string mark_of(const std::string& column) { return "{" + column + "}"; }

const std::string& path_of(const StepSpec& step) { return step.options.find("path")->text; }

void put_for_mark(std::string& path, const std::string& mark, std::string_view value) {
  for (auto at = path.find(mark); at != std::string::npos; at = path.find(mark, at + value.size()))
    path.replace(at, mark.size(), value);
}

bool is_hosts_placeholder(std::string_view name) {
  return name == "batch" || name == "run" || name == "shard" || name == "table";
}

/// Only then does a reader get the column back from the path.
bool has_own_folder(const std::string& path, const std::string& column) {
  const std::filesystem::path folders = std::filesystem::path(path).parent_path();
  const std::filesystem::path own = column + "=" + mark_of(column);
  return std::find(folders.begin(), folders.end(), own) != folders.end();
}

bool has_too_long_name(std::string_view path) {
  for (std::size_t start = 0; path.size() - start > most_name_bytes;) {
    const std::size_t end = std::min(path.find('/', start), path.size());
    if (end - start > most_name_bytes) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace

std::vector<std::string> partition_columns(const Usage& step) {
  const Setting* given = step.options.find("partition_by");
  if (!given || !is_hosts_option(step.info, "partition_by")) return {};
  std::vector<std::string> columns;
  for (const Setting& item : given->items) columns.push_back(item.text);
  return columns;
}

void check_partition_path(const StepSpec& step) {
  const std::vector<std::string> columns = partition_columns(step);
  for (const std::string& column : columns) {
    const auto refuse_it = [&](std::string_view why, const std::string& hint) {
      throw mistake(fmt::format("the partition column {} {}", quote(column), why))
          .in_option("partition_by")
          .with_hint(hint);
    };
    if (std::ranges::count(columns, column) > 1) refuse_it("is named twice", "");
    if (is_hosts_placeholder(column)) {
      refuse_it(fmt::format("can't be told from the placeholder {}", mark_of(column)),
                "a \"rename\" step above this one gives it another name");
    }
    if (path_of(step).find(mark_of(column)) == std::string::npos) {
      refuse_it("doesn't stand in the path",
                fmt::format("add a folder to it, as in lake/{}={}/part", column, mark_of(column)));
    }
  }
}

std::string glob_of_partitions(const StepSpec& step, const std::string& path) {
  std::string glob;
  for (const char c : path)
    glob += c == '*' || c == '?' || c == '[' ? fmt::format("[{}]", c) : std::string(1, c);
  for (const std::string& column : partition_columns(step)) put_for_mark(glob, mark_of(column), "?*");
  put_for_mark(glob, "=?*", "=*");  // A folder may stand for empty text.
  return glob;
}

std::optional<std::string> warning_of_braces(const StepSpec& step, const Schema& input) {
  const std::string& path = path_of(step);
  if (path.find('{') == std::string::npos) return std::nullopt;
  const std::vector<std::string> named = partition_columns(step);
  for (const Field& column : input) {
    const bool is_named = std::ranges::find(named, column.name) != named.end();
    if (is_named || is_hosts_placeholder(column.name) || path.find(mark_of(column.name)) == std::string::npos)
      continue;
    return fmt::format(
        R"({} keeps {} in its path as it is: for a file for each value, name the column in "partition_by")",
        step.subject, mark_of(column.name));
  }
  return std::nullopt;
}

Partitioning::Partitioning(const StepSpec& step, const Schema& input) {
  for (std::string& name : partition_columns(step)) {
    const auto place = find_field(input, name);
    if (!place) {
      throw mistake("there is no column " + quote(name))
          .in_option("partition_by")
          .with_hint(suggest(name, names_of(input)));
    }
    const Type& type = input[*place].type;
    if (type.is_nested()) {
      throw mistake(
          fmt::format("the column {} is {}, which can't name a file", quote(name), type.to_string()))
          .in_option("partition_by");
    }
    check_fit_for_key(input[*place]);
    const bool is_folder = has_own_folder(path_of(step), name);
    keys_.push_back({std::move(name), *place, is_folder});
  }
  for (std::size_t place = 0; place < input.size(); ++place) {
    const auto key = std::ranges::find(keys_, place, &Key::place);
    if (key != keys_.end() && key->is_folder) continue;
    kept_.push_back(place);
    file_schema_.push_back(input[place]);
  }
  if (!kept_.empty()) return;
  throw mistake("the folders stand for all the columns, so the files would have none")
      .in_option("partition_by")
      .with_hint("a column that stands in the path as {name}, and not as name={name}, stays in the files");
}

Chunk Partitioning::file_columns(const Chunk& rows) const {
  Chunk kept{rows.rows, {}};
  for (const std::size_t place : kept_) kept.columns.push_back(rows[place]);
  return kept;
}

std::string Partitioning::spelling(const Key& key, const Column& texts, std::size_t row) {
  if (texts.is_null(row)) return std::string(null_partition);
  const std::string_view text = texts.get<Text>(row);
  if (text == null_partition) {
    throw bad_row(quote(text) + " can't name a partition, since it stands for null there")
        .in_column(key.name);
  }
  if (text.empty() && !key.is_folder) {
    throw bad_row("empty text can't name a file or a folder")
        .in_column(key.name)
        .with_hint(fmt::format("a folder {}={} can stand for it", key.name, mark_of(key.name)));
  }
  std::string name = plain_file_name(text, "=");
  // Readers pass over what starts so.
  if (name.starts_with('_') && !key.is_folder) name.replace(0, 1, "%5F");
  return name;
}

std::vector<std::string> Partitioning::paths(const std::string& path, const Chunk& rows,
                                             std::map<std::size_t, Error>& bad) const {
  std::vector<std::string> paths(rows.rows, path);
  for (const Key& key : keys_) {
    const std::string mark = mark_of(key.name);
    const Column texts = to_text(rows[key.place]);
    for (std::size_t row = 0; row < rows.rows; ++row) {
      try {
        put_for_mark(paths[row], mark, spelling(key, texts, row));
      } catch (Error& why) {
        bad.emplace(row, std::move(why));
      }
    }
  }
  for (std::size_t row = 0; row < rows.rows; ++row) {
    if (!has_too_long_name(paths[row])) continue;
    bad.emplace(row, bad_row(fmt::format("its partition's path, {}, has a name of over {} bytes",
                                         quote(paths[row]), most_name_bytes)));
  }
  return paths;
}

}  // namespace weir::core
