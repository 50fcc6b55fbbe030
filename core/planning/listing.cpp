#include "planning/listing.hpp"

#include <fmt/core.h>

#include <map>

#include "files/name_pattern.hpp"
#include "loading/plugin_info.hpp"
#include "planning/closed_sources.hpp"
#include "planning/source_files.hpp"
#include "planning/table_names.hpp"

namespace weir::core {
namespace {

bool is_table_pattern(std::string_view word) { return word.find_first_of("*?[") != std::string_view::npos; }

/// A word is a table's very name; or else a pattern; or else a name in another letter case.
std::vector<weir_table*> tables_meant(const std::string& word, std::span<weir_table> tables) {
  std::vector<weir_table*> meant;
  for (auto& table : tables) {
    if (word == table.name) return {&table};
    // A file's name hides behind a leading dot, and a table's doesn't.
    const bool fits = is_table_pattern(word)
                          ? !table.is_view && fits_pattern("x" + word, "x" + std::string(table.name))
                          : equal_ignoring_case(word, table.name);
    if (fits) meant.push_back(&table);
  }
  if (!is_table_pattern(word) && meant.size() > 1) meant.clear();
  return meant;
}

Error matches_nothing(const std::string& word, const char* option, std::span<const weir_table> tables) {
  std::vector<std::string> names;
  for (const auto& table : tables) names.emplace_back(table.name);
  return mistake((is_table_pattern(word) ? "no table fits " : "there is no table ") + quote(word))
      .in_option(option)
      .with_hint(names.empty() ? "the source has none" : suggest(word, names));
}

/// With `may_name_the_gone`, a name in "except" need not be a table's.
void choose_among(const StepSpec& source, std::span<weir_table> tables, bool may_name_the_gone = false) {
  for (auto& table : tables) table.is_chosen = 0;
  for (const auto& word : source.options.find("tables")->items) {
    const auto meant = tables_meant(word.text, tables);
    if (meant.empty()) throw matches_nothing(word.text, "tables", tables);
    for (weir_table* table : meant) table->is_chosen = 1;
  }
  const Setting* except = source.options.find("except");
  if (!except) return;
  for (const auto& word : except->items) {
    const auto meant = tables_meant(word.text, tables);
    if (meant.empty() && !is_table_pattern(word.text) && !may_name_the_gone)
      throw matches_nothing(word.text, "except", tables);
    for (weir_table* table : meant) table->is_chosen = 0;
  }
  if (std::ranges::none_of(tables, &weir_table::is_chosen)) {
    throw mistake(R"("except" leaves no table)").in_option("except");
  }
}

void choose_by_name(const std::set<std::string>& names, std::span<weir_table> tables) {
  std::set<std::string> missing = names;
  for (auto& table : tables) table.is_chosen = missing.erase(table.name) > 0 ? 1 : 0;
  if (missing.empty()) return;
  throw failure("the table " + quote(*missing.begin()) + " has gone since the plan was made")
      .with_hint("make a new plan");
}

std::uint64_t total_size(const std::vector<MatchedFile>& files) {
  std::uint64_t bytes = 0;
  for (const auto& file : files) bytes += file.size.value_or(0);
  return bytes;
}

std::vector<StepSpec> sources_of_files(Node& source) {
  Matches matches = files_of(source.spec, source.services.files.file_system);
  for (auto& note : matches.notes) source.services.log(Level::Note, std::move(note));
  std::map<std::string, std::vector<MatchedFile>> groups;
  for (auto& file : matches.files) {
    if (file.path == "-") throw mistake("standard input has no name to give a table").in_option("tables");
    const std::string name = table_of_file(file.path);
    if (utf8_prefix(name) != name.size())
      throw failure("its name is not UTF-8, as a table's must be").in_file(file.path);
    groups[name].push_back(std::move(file));
  }
  std::vector<weir_table> tables;
  for (const auto& [name, files] : groups) tables.push_back({name.c_str(), "", "", 0, 0, total_size(files)});
  choose_among(source.spec, tables);
  std::vector<StepSpec> sources;
  for (const auto& table : tables) {
    if (table.is_chosen)
      sources.push_back(source_of_table(source.spec, table, std::move(groups.at(table.name))));
  }
  choose_to_wait_closed(sources);
  return sources;
}

class TableChooser : public weir_table_choice {
 public:
  TableChooser(const StepSpec& source, std::optional<std::vector<MatchedFile>> files)
      : weir_table_choice{sizeof(weir_table_choice)}, source_(source), files_(std::move(files)) {
    if (files_) {
      for (const MatchedFile& file : *files_) paths_.push_back(file.path.c_str());
    }
    paths_.push_back(nullptr);
    paths = paths_.data();
    choose = [](const weir_table_choice* self, weir_table* tables, std::size_t count, weir_error* error) {
      return detail::guard(error, [&] { of(self).add_chosen({tables, count}); });
    };
    omit = [](const weir_table_choice* self, const char* name, const char* option, std::uint32_t rereads,
              weir_error* error) {
      return detail::guard(error, [&] { of(self).omit_option(name, option, rereads != 0); });
    };
  }

  const std::set<std::string>* only = nullptr;  // In place of what the options choose.
  std::vector<StepSpec> sources;

 private:
  static TableChooser& of(const weir_table_choice* self) {
    return *const_cast<TableChooser*>(static_cast<const TableChooser*>(self));
  }

  void add_chosen(std::span<weir_table> tables) {
    if (only) {
      choose_by_name(*only, tables);
    } else {
      choose_among(source_, tables, /*may_name_the_gone=*/round != nullptr);
    }
    for (const auto& table : tables) {
      if (!table.is_chosen) continue;
      const bool is_new = places_.try_emplace(table.name, sources.size()).second;
      if (!is_new) throw failure("two tables have the name " + quote(table.name));
      if (*table.name == '\0')
        throw failure("a table has no name").with_hint(R"("?*" chooses all the others)");
      sources.push_back(source_of_table(source_, table, files_));
    }
  }

  void omit_option(const std::string& name, std::string_view option, bool rereads) {
    const auto place = places_.find(name);
    if (place == places_.end()) throw bug("it omitted an option for a table that was not chosen");
    StepSpec& source = sources[place->second];
    std::erase_if(source.options.items, [&](const Setting& value) { return value.key == option; });
    if (rereads) source.rereads = true;
  }

  const StepSpec& source_;
  std::optional<std::vector<MatchedFile>> files_;
  std::vector<const char*> paths_;
  std::map<std::string, std::size_t> places_;
};

std::optional<weir_round> round_of(Node& source) {
  if (!source.instance->extension<weir_source_holdings>()) return std::nullopt;
  Session& session = source.services.session;
  Rounds& rounds = session.rounds;
  return weir_round{.size = sizeof(weir_round),
                    .owner = {rounds.home.c_str(), rounds.job.c_str()},
                    .only_looks = rounds.only_looks ? 1U : 0U,
                    .is_from_start = session.is_from_start() ? 1U : 0U,
                    .wants_another = &rounds.wants_another,
                    .kept = &rounds.kept[source.spec.id]};
}

std::vector<StepSpec> listed_sources(Node& source, const std::set<std::string>* only) {
  const auto* table = source.instance->extension<weir_source_tables>();
  if (!table || !table->list) throw bug("it says that it lists its tables, but has no function for that");
  TableChooser chooser(source.spec, source.is(WEIR_FILES) ? std::optional(list_files(source)) : std::nullopt);
  chooser.only = only;
  const std::optional<weir_round> round = round_of(source);
  if (round) chooser.round = &*round;
  source.instance->call(table->list, static_cast<const weir_table_choice*>(&chooser));
  if (chooser.sources.empty()) throw bug("it listed no tables");
  return std::move(chooser.sources);
}

}  // namespace

StepSpec source_of_table(const StepSpec& pattern, const weir_table& table,
                         std::optional<std::vector<MatchedFile>> files) {
  StepSpec source = copy_for(pattern, table.name);
  source.schema = table.schema;
  source.table_option = table.option;
  source.table_bytes = table.bytes;
  source.files = std::move(files);
  if (!pattern.info.is(WEIR_TABLES)) return source;
  const OptionInfo* option = table_option_of(pattern.info);
  source.options.set(option ? option->name : "table", table.option);
  return source;
}

std::vector<StepSpec> sources_of_tables(Node& source) {
  return source.is(WEIR_TABLES) ? listed_sources(source, nullptr) : sources_of_files(source);
}

void choose_tables(Node& source, const std::set<std::string>& names) {
  if (source.is(WEIR_TABLES) && !names.empty()) listed_sources(source, &names);
}

}  // namespace weir::core
