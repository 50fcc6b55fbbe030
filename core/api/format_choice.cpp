#include "api/format_choice.hpp"

#include <fmt/core.h>

#include "files/codec.hpp"
#include "files/glob.hpp"
#include "files/url.hpp"
#include "loading/plugin_info.hpp"
#include "planning/session.hpp"

namespace weir::core {
namespace {

class FormatChoice {
 public:
  FormatChoice(const std::string& location, Role role, const Catalog& catalog)
      : role_(role),
        catalog_(catalog),
        scheme_(scheme_of(location)),
        file_system_(with_scheme(Role::FileSystem)),
        path_(file_system_ && !can_list(*file_system_->info) ? plain_url(location) : location) {
    if (path_ != location) storage_.urls[path_] = location;
  }

  const FoundComponent& choose() const {
    const FoundComponent* by_scheme = with_scheme(role_);
    if (!scheme_.empty() && !by_scheme && !file_system_) refuse_scheme();
    // A plugin that serves a scheme both ways has its source for what is no file.
    const bool yields =
        role_ == Role::Source && by_scheme && file_system_ && by_scheme->file == file_system_->file;
    if (by_scheme && !yields) return *by_scheme;
    if (const FoundComponent* format = with_extension(path_)) return *format;
    if (role_ == Role::Destination) refuse_extension();

    const bool is_archive = catalog_.archive_for(path_) != nullptr;
    if (by_scheme && !is_archive) return *by_scheme;
    const fs::path inner_name = fs::path(without_compression_extension(path_)).replace_extension();
    if (const FoundComponent* format = is_archive ? with_extension(inner_name.string()) : nullptr)
      return *format;
    return by_contents(is_archive);
  }

 private:
  const FoundComponent* with_scheme(Role role) const {
    for (const auto& entry : catalog_.entries()) {
      const auto fits = [&](const std::string& own) { return equal_ignoring_case(own, scheme_); };
      if (entry.info->role == role && std::ranges::any_of(entry.info->schemes, fits)) return &entry;
    }
    return nullptr;
  }

  /// The longest wins, and of equal ones the first.
  const FoundComponent* with_extension(std::string_view path) const {
    const std::string_view name = without_compression_extension(path);
    const FoundComponent* best = nullptr;
    std::size_t longest = 0;
    for (const auto& entry : catalog_.entries()) {
      if (entry.info->role != role_) continue;
      for (const std::string& extension : entry.info->extensions) {
        if (!has_extension(name, extension) || extension.size() <= longest) continue;
        best = &entry;
        longest = extension.size();
      }
    }
    return best;
  }

  std::vector<std::string> marks_of(Role role, std::vector<std::string> ComponentInfo::* marks) const {
    std::vector<std::string> all;
    for (const auto& entry : catalog_.entries()) {
      if (entry.info->role != role) continue;
      for (const std::string& mark : entry.info->*marks) {
        if (std::ranges::find(all, mark) == all.end()) all.push_back(mark);
      }
    }
    return all;
  }

  const FoundComponent& by_contents(bool is_archive) const {
    const Context context;
    const Session session(context, local_file_system(), &catalog_);
    FileSystem& files = session.files(storage_);
    std::vector<MatchedFile> contents;
    try {
      const auto facts = files.facts(path_);
      if (!is_archive && (!facts || !facts->is_folder)) refuse_extension();
      const FileFormat known{marks_of(role_, &ComponentInfo::extensions), true};
      contents = match_files(files, {path_}, is_archive ? known : FileFormat()).files;
    } catch (Error& error) {
      // A local folder with nothing to go by is the command line's mistake.
      if (scheme_.empty() && !is_archive) error.fault = Fault::Mistake;
      if (!scheme_.empty() && error.fault == Fault::Failure)
        error.hint += (error.hint.empty() ? "" : "\n") +
                      std::string(R"("storage" counts once --from names the source)");
      throw;
    }
    return only_reader_of(contents, is_archive ? "archive" : "folder");
  }

  const FoundComponent& only_reader_of(const std::vector<MatchedFile>& files, std::string_view holder) const {
    std::vector<const FoundComponent*> readers;
    std::string names;
    for (const auto& entry : catalog_.entries()) {
      if (entry.info->role != Role::Source || !entry.info->is(WEIR_FILES) || entry.hidden_by) continue;
      const FileFormat format{entry.info->extensions};
      if (std::ranges::none_of(files, [&](const auto& file) { return format.claims(file.path); })) continue;
      readers.push_back(&entry);
      names += (names.empty() ? "" : ", ") + entry.info->name;
    }
    if (readers.size() == 1) return *readers.front();
    const std::string found = readers.empty() ? "no known format" : "several formats: " + names;
    throw mistake(fmt::format("the {} {} has files of {}", holder, quote(path_), found)).with_hint(remedy());
  }

  std::string remedy() const {
    return fmt::format("name the {} with --{} NAME; `weir plugins` lists them", name_of(role_),
                       role_ == Role::Source ? "from" : "to");
  }

  [[noreturn]] void refuse_scheme() const {
    std::vector<std::string> known = marks_of(role_, &ComponentInfo::schemes);
    for (std::string& scheme : marks_of(Role::FileSystem, &ComponentInfo::schemes)) {
      if (std::ranges::find(known, scheme) == known.end()) known.push_back(std::move(scheme));
    }
    throw mistake(fmt::format("no {} takes the scheme {}", name_of(role_), quote(scheme_)))
        .with_hint(suggest(scheme_, known) + "\n" + remedy());
  }

  [[noreturn]] void refuse_extension() const {
    const std::string extension = fs::path(without_compression_extension(path_)).extension().string();
    if (extension.empty())
      throw mistake(fmt::format("{} has no extension that tells its format", quote(path_)))
          .with_hint(remedy());
    if (role_ == Role::Destination) refuse_unwritable_compression(path_);
    throw mistake(fmt::format("no {} takes the extension {}", name_of(role_), quote(extension)))
        .with_hint(suggest(extension, marks_of(role_, &ComponentInfo::extensions)) + "\n" + remedy());
  }

  Role role_;
  const Catalog& catalog_;
  std::string scheme_;
  const FoundComponent* file_system_;
  std::string path_;  // Without a URL's secrets.
  Storage storage_;
};

}  // namespace

const FoundComponent& component_for(const std::string& location, Role role, const Catalog& catalog) {
  return FormatChoice(location, role, catalog).choose();
}

}  // namespace weir::core
