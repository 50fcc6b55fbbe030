// The first pass of the source `csv`, and what it decides.
#include <fmt/core.h>

#include <set>

#include "csv/file_notes.hpp"
#include "csv/source.hpp"

namespace weir::csv {
namespace {

/// What one worker of the first pass keeps.
struct Scanner {
  Rows rows;
  std::unordered_map<std::string, TextProfile> profiles;
  std::optional<std::size_t> file;
  std::vector<TextProfile*> fields;  // Those of `file`.
};

}  // namespace

std::vector<TypedColumn> CsvSource::infer(const SourceSetup& setup) {
  if (setup.plan() && is_all_declared()) {
    types_.take_sample();
    sampled_ = true;
    services_.note(
        fmt::format(R"("types" has every column, so the plan looks at only {} rows for how their values )"
                    R"(are spelt; with "infer": "all" it looks at all)",
                    TypeOptions::pipe_sample));
  }
  const auto workers = scan();
  if (sampled_) read_remaining_headers();
  match_columns();
  pin_layout(setup);
  auto profiles = merge(workers);
  settle_layouts(profiles);

  std::vector<ProfiledColumn> columns;
  columns.reserve(profiles.size());
  for (std::size_t i = 0; i < profiles.size(); ++i) columns.push_back({columns_.names()[i], &profiles[i]});
  auto typed = choose_types(columns, setup, !sampled_, notes_, [&](const Doubt& doubt) {
    const std::size_t file = doubt.place.first;
    return option_that_skips(doubt, layouts_[file]->preamble, sighted_[file], files_.size());
  });
  parser_.emplace(spellings_.match(columns_.names()), typed);
  settle_headers(typed);

  if (layout_.header && !layouts_.empty() && layouts_.front())
    note_header_like_a_row(0, *layouts_.front(), typed, notes_);
  // The second pass reads a sample again, and counts its empty rows then.
  for (std::size_t file = 0; sampled_ && file < files_.size(); ++file) sighted_[file].empty_rows = 0;
  note_rows();
  return typed;
}

/// Whether the first pass would read every row, and have no type to find.
bool CsvSource::is_all_declared() {
  if (!types_.is_whole_by_default() || types_.declared().empty()) return false;
  ColumnSet declared;
  declared.add(names_of(types_.declared()));
  for (const InputFile& input : files_) {
    services_.stop_if_cancelled();
    File file = services_.open(input.path);
    const auto entries = declared.find(read_head(file, layout_, input.path).preamble.names);
    if (std::ranges::count(entries, ColumnSet::absent) > 0) return false;
  }
  return true;
}

/// With no types to infer, the rows are still looked at for how they quote their null markers.
std::vector<CsvSource::Profiles> CsvSource::scan() {
  const bool wants_rows = types_.infers() || spellings_.has_markers();
  ColumnSet declared;
  declared.add(names_of(types_.declared()));
  std::vector<Scanner> scanners(services_.threads());
  blocks_.scan(wants_rows ? types_.sample(files_) : 1, [&](std::size_t worker, const Block& block) {
    if (!wants_rows) return;
    Scanner& scanner = scanners[worker];
    const Preamble& preamble = layouts_[block.file]->preamble;
    if (scanner.file != block.file) {
      scanner.file = block.file;
      scanner.fields.clear();
      const auto spellings = spellings_.match(preamble.names);
      for (const std::size_t entry : declared.find(preamble.names)) {
        const auto type =
            entry == ColumnSet::absent ? std::nullopt : std::optional(types_.declared()[entry].type);
        const std::size_t field = scanner.fields.size();
        TextProfile& profile =
            scanner.profiles.try_emplace(preamble.names[field], *spellings[field], type).first->second;
        scanner.fields.push_back(&profile);
      }
    }
    scanner.rows.load(block, preamble, layout_.keep_empty_rows);
    unreported_records_ += scanner.rows.bad_records().size();
    for (std::size_t field = 0; field < scanner.fields.size(); ++field) {
      TextProfile& profile = *scanner.fields[field];
      if (profile.settled() && profile.spelling().nulls.empty()) continue;
      const Cells cells = scanner.rows.cells(field, profile.spelling());
      if (types_.infers()) profile.add(cells, origin_of(block.file, preamble), scanner.rows.lines());
    }
    remember(block.file, scanner.rows.sighted());
  });
  std::vector<Profiles> profiles;
  profiles.reserve(scanners.size());
  for (auto& scanner : scanners) profiles.push_back(std::move(scanner.profiles));
  return profiles;
}

/// A sample limits the rows that are looked at, and not the columns.
void CsvSource::read_remaining_headers() {
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (layouts_[i] || !files_[i].length) continue;
    services_.stop_if_cancelled();
    File file = services_.open(files_[i].path);
    found(i, read_head(file, layout_, files_[i].path).preamble);
  }
}

void CsvSource::match_columns() {
  for (auto& layout : layouts_) {
    if (!layout) continue;
    layout->columns = columns_.add(layout->preamble.names);
    if (columns_.names().size() > max_columns) {
      throw failure(fmt::format("with this file there are more columns than the limit of {}", max_columns))
          .in_file(layout->path, layout->preamble.header_line);
    }
  }
  spellings_.check_names(columns_.names());
  // Input without so much as a header contradicts no declaration.
  if (columns_.names().empty()) columns_.add(names_of(types_.declared()));
}

std::vector<TextProfile> CsvSource::merge(const std::vector<Profiles>& workers) const {
  std::vector<TextProfile> merged;
  const auto spellings = spellings_.match(columns_.names());
  for (auto& type : types_.match(columns_.names()))
    merged.emplace_back(*spellings[merged.size()], std::move(type));
  std::unordered_multimap<std::string_view, std::size_t> places;
  for (const auto& layout : layouts_) {
    if (!layout) continue;
    for (std::size_t field = 0; field < layout->columns.size(); ++field) {
      const std::pair<const std::string_view, std::size_t> place(layout->preamble.names[field],
                                                                 layout->columns[field]);
      const auto [first, last] = places.equal_range(place.first);
      if (std::find(first, last, place) == last) places.insert(place);
    }
  }
  for (const auto& profiles : workers) {
    for (const auto& [name, profile] : profiles) {
      for (auto [place, last] = places.equal_range(name); place != last; ++place)
        merged[place->second].merge(profile);
    }
  }
  return merged;
}

/// An option holds for every file, so it is pinned only where they agree.
void CsvSource::pin_layout(const SourceSetup& setup) const {
  std::set<std::string> delimiters;
  std::set<std::uint64_t> titles;
  for (const auto& layout : layouts_) {
    if (!layout || layout->columns.empty()) continue;
    delimiters.insert(layout->preamble.dialect.delimiter);
    titles.insert(layout->preamble.title_lines);
  }
  if (delimiters.size() == 1) setup.pin("delimiter", *delimiters.begin());
  if (titles.size() == 1 && *titles.begin() > 0) setup.pin("skip_rows", std::to_string(*titles.begin()));
}

/// Decides what only all the rows can show: whether they end in a delimiter, and which quoted markers are
/// text.
void CsvSource::settle_layouts(std::vector<TextProfile>& profiles) {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    if (!layouts_[file]) continue;
    Preamble& preamble = layouts_[file]->preamble;
    const Sighted& sighted = sighted_[file];
    if (preamble.last_delimiter == LastDelimiter::Perhaps)
      preamble.last_delimiter = sighted.other_ending ? LastDelimiter::No : LastDelimiter::Yes;
    if (sampled_ || !sighted.quoted_markers.empty())
      preamble.bare_markers.assign(sighted.bare_markers.begin(), sighted.bare_markers.end());
    for (const auto& [place, line] : sighted.quoted_markers) {
      const auto& [field, marker] = place;
      if (!types_.infers() || !sighted.bare_markers.contains(marker)) continue;
      profiles[layouts_[file]->columns[field]].add(marker, origin_of(file, preamble), *line);
    }
    note_preamble(file, preamble, notes_);
  }
}

/// A header that comes again had no say in the types. If they take it all the same, it may be a row, and
/// stays.
void CsvSource::settle_headers(std::vector<TypedColumn>& columns) {
  bool has_changed = false;
  for (std::size_t file = 0; file < files_.size(); ++file) {
    if (!layouts_[file]) continue;
    Preamble& preamble = layouts_[file]->preamble;
    if (!sampled_ && !sighted_[file].header) preamble.header.clear();
    if (preamble.header.empty()) continue;
    preamble.skips_headers = !parser_->could_read_header(*layouts_[file]);
    if (preamble.skips_headers) continue;
    for (const std::size_t column : layouts_[file]->columns) {
      if (!columns[column].type().is_untyped()) continue;
      const TextReader text(columns_.names()[column], Kind::Text);
      columns[column] = TypedColumn({text, text});
      has_changed = true;
    }
  }
  if (has_changed) parser_.emplace(spellings_.match(columns_.names()), columns);
}

}  // namespace weir::csv
