// Bytes cut into lines.
#pragma once

#include <functional>
#include <weir/services.hpp>

namespace weir::detail {

inline std::optional<Error> utf8_fault(std::string_view line) {
  if (utf8_prefix(line) == line.size()) return std::nullopt;
  return bad_row("the line is not UTF-8").with_hint("name the file's encoding in the option \"encoding\"");
}

class LineReader {
 public:
  using Read = std::function<File::Read(char* bytes, std::size_t capacity)>;
  static constexpr std::size_t longest = std::size_t{64} << 20;

  enum class LoneCr : std::uint8_t { IsText, EndsLine };

  LineReader(Services services, std::string path, LoneCr lone_cr, Read read)
      : services_(services), path_(std::move(path)), lone_cr_(lone_cr), read_(std::move(read)) {}

  /// The next line without its end, which lasts until the next call; or nothing at the end.
  std::optional<std::string_view> next() {
    while (end_ == std::string::npos && !has_ended_) read_more();
    if (begin_ == held_.size()) return std::nullopt;
    std::string_view line = std::string_view(held_).substr(begin_, end_ - begin_);
    begin_ = end_ == std::string::npos ? held_.size() : end_ + 1;
    end_ = find_end(begin_);
    ++number_;
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  /// Of the line that next() gave last.
  std::uint64_t number() const { return number_; }

  /// Whether next() will wait for an endless input, so that the rows so far should be handed on.
  bool is_idle() const { return was_short_ && !has_ended_ && end_ == std::string::npos; }

 private:
  void read_more() {
    constexpr std::size_t block = std::size_t{64} << 10;
    services_.stop_if_cancelled();
    held_.erase(0, std::exchange(begin_, 0));
    const std::size_t old = held_.size();
    if (old > longest) throw failure("the line is longer than 64 MiB").in_file(path_, number_ + 1);
    held_.resize(old + block);
    const File::Read read = read_(held_.data() + old, block);
    held_.resize(old + read.count);
    has_ended_ = read.ended;
    was_short_ = read.count < block;
    end_ = find_end(old > 0 ? old - 1 : 0);  // A CR may have waited for what follows it.
  }

  /// The last byte of the first line end at or after `from`.
  std::size_t find_end(std::size_t from) const {
    if (lone_cr_ == LoneCr::IsText) return held_.find('\n', from);
    for (std::size_t i = from; i < held_.size(); ++i) {
      if (held_[i] == '\n') return i;
      if (held_[i] != '\r') continue;
      const bool is_lone = i + 1 < held_.size() ? held_[i + 1] != '\n' : has_ended_;
      if (is_lone) return i;
    }
    return std::string::npos;
  }

  Services services_;
  std::string path_;
  LoneCr lone_cr_;
  Read read_;
  std::string held_;
  std::size_t begin_ = 0;                // Of the next line in `held_`,
  std::size_t end_ = std::string::npos;  // and its last byte, if that has been read.
  std::uint64_t number_ = 0;
  bool has_ended_ = false;
  bool was_short_ = false;
};

}  // namespace weir::detail
