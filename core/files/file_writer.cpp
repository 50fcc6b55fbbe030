#include "files/file_writer.hpp"

#include <fmt/core.h>

#include <set>
#include <thread>
#include <weir/error.hpp>

namespace weir::core {
namespace {

using Mode = OutputSettings::Mode;

constexpr std::size_t held_bytes = std::size_t{64} << 10;
constexpr std::uint64_t sync_step = std::uint64_t{2} << 20;

}  // namespace

void FileWriter::open() {
  if (stage_ || file_) return;
  is_stream_ = path_.is_stream();
  if (is_stream_) {
    file_ = path_.written() == "-" ? Descriptor::standard_output()
                                   : Descriptor::append(path_.written(), settings_.waiting);
    return;
  }
  if (path_.is_per_batch()) earlier_batches_ = path_.existing_batches();
  if (!earlier_batches_.empty() && settings_.mode != Mode::Replace) {
    throw failure("it is left from an earlier run, and would be mixed with this one's files")
        .in_file(earlier_batches_.front())
        .with_hint(fmt::format(R"(add "mode": "replace" to remove all {} of them)", earlier_batches_.size()));
  }
  check_target(path_.name(1));
  stage_.emplace(path_.folder(), path_.target(1).filename().string());
}

void FileWriter::check_target(const std::string& name) const {
  const auto facts = file_facts(name);
  if ((facts && facts->is_folder) || !fs::path(name).has_filename())
    throw failure("it is a folder").in_file(name);
  if (facts) check_writable(name);
}

bool FileWriter::start_file() {
  open();
  if (files_ > 0 && !path_.is_per_batch()) throw bug("a second file was created for a path without {batch}");
  end_file();
  ++files_;
  begin();
  return !is_stream_ && settings_.mode == Mode::Append &&
         file_facts(path_.written()).value_or(FileFacts()).size > 0;
}

void FileWriter::begin() {
  compressor_ = compressor_for(path_.written());
  in_file_ = true;
  if (is_stream_) return;
  staged_.push_back({stage_->new_path(), path_.target(files_)});
  file_ = Descriptor::create(staged_.back().path, path_.name(files_));
  file_->copy_permissions(staged_.back().target);
  unsynced_ = 0;
}

void FileWriter::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (!in_file_) begin();
  compressor_ ? compress(bytes, false) : put(bytes);
}

void FileWriter::compress(std::string_view bytes, bool last) {
  compressed_.resize(2 * held_bytes);
  for (bool done = false; last ? !done : !bytes.empty();) {
    std::span<char> room(compressed_.data(), compressed_.size());
    done = compressor_->convert(bytes, room, last);
    put({compressed_.data(), room.data()});
  }
}

void FileWriter::put(std::string_view bytes) {
  if (held_.size() + bytes.size() < held_bytes && !(is_stream_ && settings_.is_endless))
    return held_.append(bytes);
  send(held_.view());
  held_.clear();
  send(bytes);
}

void FileWriter::send(std::string_view bytes) {
  if (bytes.empty()) return;
  if (is_stream_) {
    if (!is_null_device(path_.written())) settings_.published();
    return file_->write(bytes, settings_.waiting);
  }
  file_->write(bytes);
  unsynced_ += bytes.size();
  if (unsynced_ >= sync_step) sync_meanwhile();
}

/// Leaves the commit little to wait for. Merely starting the writes would leave them in the disk's cache.
void FileWriter::sync_meanwhile() {
  if (syncing_.valid()) {
    if (syncing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    syncing_.get();  // A failure is reported only once, so a later sync would not see it.
  }
  syncing_ = std::async(std::launch::async, [this] { file_->sync(); });
  unsynced_ = 0;
}

void FileWriter::end_file() {
  if (!in_file_) return;
  if (compressor_) compress({}, true);
  send(held_.view());
  held_.clear();
  in_file_ = false;
  if (is_stream_) return;
  if (syncing_.valid()) syncing_.get();
  file_->start_sync();
  file_.reset();
}

void FileWriter::prepare() {
  if (is_stream_) return;
  end_file();
  for (const auto& staged : staged_) Descriptor::open(staged.path).sync();
}

void FileWriter::commit() {
  if (is_stream_) return end_file();
  std::set<fs::path> folders;
  std::set<fs::path> published;
  for (const auto& staged : std::exchange(staged_, {})) {
    if (settings_.mode == Mode::Append && file_facts(staged.target)) {
      append(staged);
    } else {
      if (settings_.mode == Mode::Append) settings_.appending(staged.path, staged.target, 0);
      stage_->publish(staged.path, staged.target);
      folders.insert(staged.target.parent_path());
    }
    published.insert(staged.target);
    settings_.published();
  }
  for (const auto& name : std::exchange(earlier_batches_, {})) {
    if (published.contains(OutputPath(name).target(1))) continue;
    std::error_code error;
    if (fs::remove(name, error)) settings_.published();
    if (error) throw failure("can't be removed: " + error.message()).in_file(name);
  }
  for (const auto& folder : folders) Descriptor::open(folder).sync();
  if (!path_.is_per_batch()) settings_.mode = Mode::Append;
}

void FileWriter::append(const Staged& staged) const {
  const Descriptor from = Descriptor::open(staged.path);
  const Descriptor to = Descriptor::append(staged.target, settings_.waiting);
  // Runs that add to one file take turns.
  while (!to.try_lock()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const std::uint64_t old_size = to.facts().size;
  settings_.appending(staged.path, staged.target, old_size);
  try {
    Buffer block(16 * held_bytes);
    for (std::uint64_t at = 0, size = from.facts().size; at < size; at += block.size()) {
      block.resize(static_cast<std::size_t>(std::min<std::uint64_t>(block.size(), size - at)));
      from.read_at(at, block.data(), block.size());
      to.write(block.view());
    }
    to.sync();
  } catch (const Error&) {
    to.truncate(old_size);
    throw;
  }
  fs::remove(staged.path);
}

}  // namespace weir::core
