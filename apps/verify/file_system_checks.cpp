#include <fmt/core.h>

#include <future>
#include <random>
#include <weir/detail/file_system_calls.hpp>
#include <weir/detail/host_base.hpp>

#include "answer.hpp"
#include "checks.hpp"
#include "choices.hpp"
#include "files/file_service.hpp"
#include "fitting.hpp"
#include "lending/tables.hpp"
#include "planning/plugin_value.hpp"

namespace weir::verifying {
namespace {

/// An instance of a file system, at the place that the user has named.
class StoreUnderTest final : detail::HostBase {
 public:
  explicit StoreUnderTest(const Case& subject)
      : component_(*subject.component.raw), options_(options_for(subject)), calls(component_, create()) {
    if (subject.info().extensions.empty()) top = subject.request.place;
    while (top.ends_with('/')) top.pop_back();
  }
  ~StoreUnderTest() override { component_.destroy(self_); }

  static std::string within(const std::string& folder, const std::string& name) {
    return folder.empty() ? name : folder + "/" + name;
  }

  std::string read(const ReadRequest& request) const {
    std::string bytes;
    if (request.count != 0U) calls.read(request, [&](std::string_view piece) { bytes += piece; });
    return bytes;
  }

  /// Nothing if there is no such file.
  std::optional<std::string> contents(const std::string& path) const {
    const auto entry = calls.stat(path);
    return entry ? std::optional(read({path, entry->version, 0, entry->length})) : std::nullopt;
  }

  std::unique_ptr<Upload> finished(const std::string& path, std::string_view bytes) const {
    constexpr std::size_t piece = 100'003;
    auto upload = calls.create(path);
    for (std::size_t at = 0; at < bytes.size(); at += piece) upload->write(bytes.substr(at, piece));
    upload->finish();
    return upload;
  }

 private:
  static Setting options_for(const Case& subject) {
    const std::string& place = subject.request.place;
    const bool reads_archives = !subject.info().extensions.empty();
    if (place.empty()) skip(reads_archives ? "give it an archive with --at" : "give it a URL with --at");
    if (reads_archives) return Setting::map({{"path", place}, {"length", std::filesystem::file_size(place)}});
    const Setting given = own_options(subject.info(), subject.request);
    return trial_with(subject.component, given, subject.request).options;
  }

  void* create() {
    detail::call(component_.create, &component_, c_host(), options_.get(), &self_);
    return self_;
  }

  const void* host_extension(std::string_view name) noexcept override { return lent_table(name); }
  weir_file* open_file(const char* path) override {
    return core::input_handle(core::local_file_system().open(path), path, {.waiting = [] {}});
  }
  weir_file* scratch_file() override {
    return core::scratch_handle(core::local_file_system().scratch(), nullptr);
  }

  const weir_component& component_;
  core::PluginValue options_;
  void* self_ = nullptr;

 public:
  const detail::FileSystemCalls calls;
  std::string top;
};

void check_ranges(const StoreUnderTest& store, const std::string& path, const StoredEntry& entry) {
  const std::string whole = store.read({path, entry.version, 0, entry.length});
  if (!entry.has_ranges || !entry.length || whole.empty()) return;
  constexpr std::size_t parts = 4;
  std::vector<std::future<std::string>> reads;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t begin = whole.size() * part / parts;
    const std::size_t end = whole.size() * (part + 1) / parts;
    reads.push_back(std::async(std::launch::async, [&, begin, end] {
      return store.read({path, entry.version, begin, end - begin});
    }));
  }
  std::string joined;
  for (auto& read : reads) joined += read.get();
  if (joined != whole) breach(fmt::format("the ranges of {}, read at once, are not its bytes", quote(path)));
}

/// Holds `list` to `stat`, and ranges to whole files. Gives how many files it read, up to `most`.
std::size_t check_folder(const StoreUnderTest& store, const std::string& folder, std::size_t most) {
  std::size_t files = 0;
  for (const StoredEntry& listed : store.calls.list(folder)) {
    if (files >= most) break;
    const std::string path = StoreUnderTest::within(folder, listed.name);
    const auto found = store.calls.stat(path);
    if (!found) breach(fmt::format("`list` gave {}, which `stat` doesn't find", quote(path)));
    if (listed.is_folder) {
      files += check_folder(store, path, most - files);
      continue;
    }
    const auto told = [](const StoredEntry& entry) {
      return std::tie(entry.length, entry.modified, entry.version);
    };
    if (told(listed) != told(*found))
      breach(fmt::format("`list` and `stat` give {} different lengths, times or versions", quote(path)));
    check_ranges(store, path, listed);
    ++files;
  }
  return files;
}

void check_stale_read_fails(const StoreUnderTest& store, const std::string& path, const StoredEntry& old) {
  if (old.version.empty()) return;
  try {
    store.read({path, old.version, 0, old.length});
  } catch (const Error&) {
    return;
  }
  breach("a file was replaced, and reading its old version did not fail");
}

void check_replacing(const StoreUnderTest& store, const std::string& path) {
  store.finished(path, "first")->commit();
  const auto old = store.calls.stat(path);
  if (!old || store.contents(path) != "first")
    breach("a committed file doesn't have the bytes that were written");

  store.finished(path, "dropped");
  if (store.contents(path) != "first") breach("an upload that was aborted has changed the file");
  const auto upload = store.finished(path, "the second");
  if (store.contents(path) != "first") breach("an upload was seen before its commit");
  upload->commit();
  if (store.contents(path) != "the second") breach("a commit did not replace the file");
  check_stale_read_fails(store, path, *old);
}

void check_sizes_kept(const StoreUnderTest& store, const std::string& path) {
  for (const std::size_t size : {std::size_t{0}, std::size_t{20} << 20}) {
    std::string bytes(size, '\0');
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i % 251);
    store.finished(path, bytes)->commit();
    if (store.contents(path) != bytes)
      breach(fmt::format("a file of {} bytes was not kept as it was written", size));
  }
}

/// Another instance stands for the process that commits a plan.
void check_tickets(const Case& subject, const StoreUnderTest& store, const std::string& path) {
  const std::optional<std::string> before = store.contents(path);
  const std::string dropped = store.finished(path, "dropped")->hand_over();
  const std::string ticket = store.finished(path, "handed over")->hand_over();
  const StoreUnderTest other(subject);
  other.calls.abort_ticket(path, dropped);
  other.calls.abort_ticket(path, dropped);
  if (store.contents(path) != before) breach("an upload that was handed over was seen before its commit");
  const auto require_published = [&](const char* situation) {
    set_situation(situation);
    if (store.contents(path) != "handed over") breach("the file is not the upload that was handed over");
  };
  other.calls.commit_ticket(path, ticket);
  require_published("a ticket was committed");
  other.calls.commit_ticket(path, ticket);
  require_published("a ticket was committed twice");
  other.calls.abort_ticket(path, ticket);
  require_published("a ticket was committed, and then aborted");
  set_situation("");
}

template <class Body>
void on_store(const Case& subject, Body body) {
  try {
    const StoreUnderTest store(subject);
    body(store);
  } catch (const Error& error) {
    breach("it failed: " + error.message);
  }
}

}  // namespace

void check_stored_files(const Case& subject) {
  on_store(subject, [](const StoreUnderTest& store) {
    constexpr std::size_t most_files = 20;
    const auto top = store.top.empty() ? std::nullopt : store.calls.stat(store.top);
    if (top && !top->is_folder) {
      check_ranges(store, store.top, *top);
      return;
    }
    if (store.calls.stat(StoreUnderTest::within(store.top, "no such file")))
      breach("`stat` found a file that is not there");
    if (check_folder(store, store.top, most_files) == 0) skip("there is no file at --at");
  });
}

void check_uploads(const Case& subject) {
  on_store(subject, [&](const StoreUnderTest& store) {
    if (!store.calls.can_write()) conclude(Verdict::Irrelevant);
    const std::string folder = fmt::format("{}/weir-verify-{}", store.top, std::random_device()());
    const std::string name = "day=1 é+%41.csv";
    std::string path = folder + "/" + name;
    check_replacing(store, path);
    check_sizes_kept(store, path);
    if (store.calls.can_hand_over()) check_tickets(subject, store, path);
    if (store.calls.can_list()) {
      const std::vector<StoredEntry> listed = store.calls.list(folder);
      if (listed.size() != 1 || listed.front().name != name)
        breach("`list` doesn't give just the committed file");
      check_folder(store, folder, 1);
    }
    if (store.calls.can_move()) {
      set_situation("a file was moved");
      const std::string from = std::exchange(path, folder + "/moved/" + name);
      store.calls.move(from, store.calls.stat(from).value().version, path);
      if (store.calls.stat(from) || !store.calls.stat(path)) breach("`move` did not move the file");
    }
    store.calls.remove(path);
    if (store.calls.stat(path)) breach("`remove` left the file");
    store.calls.remove(path);
  });
}

}  // namespace weir::verifying
