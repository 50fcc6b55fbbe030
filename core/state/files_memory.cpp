#include "state/files_memory.hpp"

#include <fmt/core.h>

#include "planning/source_files.hpp"
#include "state/inputs/choice.hpp"
#include "state/inputs/intake.hpp"
#include "state/inputs/twins.hpp"
#include "text/pieces.hpp"

namespace weir::core {
namespace {

Replacing replacing_of(const std::vector<WriteTarget>& targets, const Session& session) {
  Replacing replacing;
  for (const WriteTarget& target : targets) {
    if (target.replaces_by_key) replacing.by_key = true;
    if (!target.replaces_by_key && !target.merges_by_key) replacing.doubles_elsewhere = true;
  }
  if (replacing.by_key && session.load) replacing.load = session.load->id;
  return replacing;
}

void note_keys_across_files(Node& source, const std::vector<WriteTarget>& targets) {
  const Setting* filename = source.spec.options.find("filename");
  for (const WriteTarget& target : targets) {
    if (!target.replaces_by_key) continue;
    if (filename && std::ranges::find(target.key, filename->text) != target.key.end()) continue;
    source.services.log(
        Level::Note,
        fmt::format(
            R"(the mode {} needs all of a key's rows, and the key {} is not the file's name: rows of )"
            R"(a key in tonight's files replace those that earlier files gave it. To replace by file, )"
            R"(name a column in "filename" and make it the "key")",
            quote(target.mode), quote(joined(target.key, ", "))));
  }
}

class FilesMemory final : public Memory {
 public:
  FilesMemory(Node& source, InputOptions options)
      : source_(source),
        session_(source.services.session),
        options_(std::move(options)),
        roots_(source.services.files.file_system, options_.patterns) {
    if (options_.patterns.empty()) throw mistake("the list of paths is empty").in_option("path");
    identities_ = roots_.identities();
    if (!options_.move_to.empty()) archive_.emplace(source_.services, roots_, options_.move_to);
  }

  Remembering describe() const override { return {identities_.front()}; }
  /// So that a list of paths may grow, and change its order.
  std::vector<std::string> other_identities() const override {
    return {identities_.begin() + 1, identities_.end()};
  }

  void recall(std::string_view key, std::string_view value) override { ledger_.recall(key, value); }
  void forget() override { ledger_ = {}; }

  void open(const Circumstances& circumstances) override {
    std::vector<MatchedFile> files = list_files(source_);
    if (archive_) set_archive_apart(files);

    const Replacing replacing = replacing_of(circumstances.targets, session_);
    load_ = replacing.load;
    Choice choice(source_.services, options_, replacing, ledger_, archive_ ? &*archive_ : nullptr);
    for (const MatchedFile& file : files) {
      session_.check_stop();
      choice.consider(file, roots_.key_of(file.path));
    }
    if (!choice.inputs.empty()) {
      // All the files have a say in the partitions' types, so that these are the same each night.
      find_partitions(source_, files);
      note_keys_across_files(source_, circumstances.targets);
      twins_.emplace(source_.services, ledger_);
    } else if (circumstances.only_looks) {
      source_.services.log(Level::Note, source_.spec.subject + " has no new files to read");
    }
    if (archive_) to_move_ = std::move(files);
    intake_.emplace(source_, std::move(choice.inputs), std::move(choice.starts));
  }

  bool is_idle() const override { return intake_->is_empty(); }

  StateEntries save(std::uint64_t /*records*/, bool is_last) override {
    intake_->account(is_last, [&](const MatchedFile& file, FileEntry entry) {
      const std::string key = roots_.key_of(file.path);
      const FileEntry* old = ledger_.find(key);
      const bool is_new = !old || old->read == FileEntry::Read::Part;
      if (is_new && entry.read == FileEntry::Read::All) twins_->check(file.path, entry);
      entry.load = load_;
      ledger_.set(key, std::move(entry));
    });
    if (is_last && twins_) twins_->finish();
    return ledger_.take_changes();
  }

  void tidy(const std::function<void(const StateEntries&)>& store) override {
    if (!archive_) return;
    for (const MatchedFile& file : to_move_) {
      const std::string key = roots_.key_of(file.path);
      const FileEntry* entry = ledger_.find(key);
      if (!entry) continue;
      const bool is_moved = entry->read == FileEntry::Read::All && archive_->take(file.path, key, *entry);
      if (is_moved) {
        ledger_.remove(key);
      } else {
        source_.services.log(Level::Note, file.path + ": not moved, as it is no longer what was committed");
      }
    }
    // If the state forgot a file that a power cut then put back, it would be loaded twice.
    archive_->settle();
    store(ledger_.take_changes());
  }

 private:
  /// Leaves out the files in it, and forgets those that a run moved just before it was killed.
  void set_archive_apart(std::vector<MatchedFile>& files) {
    archive_->check(files);
    std::erase_if(files,
                  [&](const MatchedFile& file) { return archive_->contains(roots_.key_of(file.path)); });
    std::unordered_set<std::string> present;
    for (const MatchedFile& file : files) present.insert(roots_.key_of(file.path));
    std::vector<std::string> moved;
    for (const auto& [key, entry] : ledger_.entries()) {
      if (!present.contains(key) && archive_->has_received(key, entry)) moved.push_back(key);
    }
    for (const auto& key : moved) ledger_.remove(key);
  }

  Node& source_;
  Session& session_;
  InputOptions options_;
  Roots roots_;
  std::vector<std::string> identities_;
  std::optional<Archive> archive_;
  Ledger ledger_;

  // From open() on.
  std::string load_;
  std::optional<Twins> twins_;
  std::optional<Intake> intake_;
  std::vector<MatchedFile> to_move_;
};

}  // namespace

std::unique_ptr<Memory> files_memory_of(Node& source) {
  if (!source.is(WEIR_FILES)) return nullptr;
  InputOptions options(source.spec);
  if (!options.remembers) return nullptr;
  return std::make_unique<FilesMemory>(source, std::move(options));
}

}  // namespace weir::core
