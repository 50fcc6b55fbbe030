#include "state/inputs/input.hpp"

#include <fmt/core.h>

#include "files/codec.hpp"
#include "files/encoding.hpp"

namespace weir::core {

Input::Input(StepServices& services, MatchedFile listed)
    : services_(&services),
      listed_(std::move(listed)),
      sight_(std::make_shared<FirstSight>(FirstSight::Hashing::On)) {}

bool Input::is_plain() const {
  const auto& encoding = services_->files.input.encoding;
  return !is_compressed(listed_.path) && (!encoding || names_utf8(*encoding));
}

std::unique_ptr<ReadableFile> Input::open() const {
  return open_listed(services_->files.file_system, listed_, sight_);
}

std::uint64_t Input::size() const {
  if (!sight_->has_met()) open();
  return sight_->size();
}

FileEntry Input::bare_entry() const {
  const std::uint64_t bytes = size();
  return {.size = bytes, .modified = sight_->facts().modified, .touched = sight_->facts().touched};
}

Digest Input::digest_of(std::uint64_t bytes) const {
  if (sight_->known_bytes() >= bytes) return sight_->digest();
  const auto file = open();
  std::string piece(std::min<std::uint64_t>(bytes, std::size_t{256} << 10), '\0');
  // Workers may be reading on meanwhile.
  for (std::uint64_t at = sight_->known_bytes(); at < bytes; at = sight_->known_bytes()) {
    services_->session.check_stop();
    file->read_at(at, std::span(piece).first(std::min<std::uint64_t>(piece.size(), bytes - at)));
  }
  return sight_->digest();
}

std::unique_ptr<LineWalk> Input::walk(std::uint64_t bytes) const {
  const Session& session = services_->session;
  InputSettings settings{.is_text = true, .encoding = services_->files.input.encoding};
  settings.waiting = [&session] { session.check_stop(); };
  return std::make_unique<LineWalk>(first_bytes_of(open(), bytes), listed_.path, std::move(settings));
}

std::optional<std::string> Input::change_since(const FileEntry& old) const {
  if (old.hashes_lines()) {
    const auto text = walk();
    text->go_to_end_of(old.position->line);
    if (text->digest() == old.hash) return std::nullopt;
    return fmt::format("its first {} lines, which a load has committed, are no longer the same",
                       old.position->line);
  }
  if (size() < old.size) return fmt::format("it had {} bytes, and has {}", old.size, size());
  if (digest_of(old.size) != old.hash) return "its old content is no longer the same";
  if (size() == old.size) return std::nullopt;
  if (!is_text()) return "it has grown, and only a text file can be read on from its old end";
  if (!old.position) return "it has grown, and its format doesn't say which file each record is from";
  const bool took_last_line = old.read != FileEntry::Read::WholeLines;
  if (took_last_line && line_goes_on_after(old.size)) return "its last line had no line end, and has gone on";
  return std::nullopt;
}

bool Input::has_grown() const {
  const auto now = services_->files.file_system.facts(listed_.path);
  return now && now->size > listed_.size;
}

bool Input::is_line_end_at(std::uint64_t offset) const {
  char byte = 0;
  open()->read_at(offset, {&byte, 1});
  return byte == '\n' || byte == '\r';
}

std::optional<Input::OpenLine> Input::open_line_within(std::uint64_t bytes) const {
  if (bytes == 0 || (is_plain() && is_line_end_at(bytes - 1))) return std::nullopt;
  const auto text = walk(bytes);
  text->go_to_end();
  if (text->bytes_in_line() == 0) return std::nullopt;
  return OpenLine{text->line(), text->bytes_in_line()};
}

/// The file must have more than `bytes`.
bool Input::line_goes_on_after(std::uint64_t bytes) const {
  if (is_plain()) return bytes > 0 && !is_line_end_at(bytes - 1) && !is_line_end_at(bytes);
  const auto last = open_line_within(bytes);
  if (!last) return false;
  const auto text = walk();
  text->go_to_end_of(last->number);
  return text->bytes_in_line() > last->bytes;
}

bool Input::has_open_line_gone_on() const {
  const auto now = services_->files.file_system.facts(listed_.path);
  if (!now || now->size <= size() || now->identity != sight_->facts().identity) return false;
  return Input(*services_, {listed_.path, now->size, now->modified}).line_goes_on_after(size());
}

}  // namespace weir::core
