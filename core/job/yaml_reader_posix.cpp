#include <fmt/core.h>
#include <yaml.h>

#include <map>
#include <set>

#include "job/json_reader.hpp"
#include "job/yaml_reader.hpp"
#include "job/yaml_scalar.hpp"
#include "messages/problem.hpp"

namespace weir::core {
namespace {

/// What all of a job's aliases together may copy.
constexpr std::size_t most_aliased_bytes = std::size_t{32} << 20;

std::string_view yaml_text(const yaml_char_t* text) {
  return text ? reinterpret_cast<const char*>(text) : "";
}

std::size_t bytes_in(const Setting& value) {
  std::size_t bytes = sizeof value + value.text.size() + value.key.size();
  for (const Setting& item : value.items) bytes += bytes_in(item);
  return bytes;
}

std::size_t depth_of(const Setting& value) {
  std::size_t below = 0;
  for (const Setting& item : value.items) below = std::max(below, depth_of(item));
  return below + 1;
}

class YamlReader {
 public:
  explicit YamlReader(std::string_view text) : text_(text) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Setting read_document() {
    advance();
    if (advance() != YAML_DOCUMENT_START_EVENT) refuse({1, 1}, mistake("the job is empty"));
    advance();
    Setting root = read_value(0);
    advance();
    if (advance() != YAML_STREAM_END_EVENT) fail("a job file holds one document, and another starts here");
    return root;
  }

 private:
  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    const std::string context = parser_.context ? fmt::format(", {}", parser_.context) : "";
    const Place place = parser_.error == YAML_READER_ERROR ? place_of_byte(parser_.problem_offset)
                                                           : place_of(parser_.problem_mark);
    refuse(place, mistake(fmt::format("this is not YAML: {}{}", parser_.problem, context)));
  }

  [[noreturn]] void fail(std::string message) {
    refuse(place_of(event_.start_mark), mistake(std::move(message)));
  }

  Place place_of_byte(std::size_t offset) const {
    const std::string_view before = text_.substr(0, offset);
    return {static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
            static_cast<std::uint32_t>(before.size() - before.rfind('\n'))};
  }

  /// libyaml counts characters, and a Place bytes. Marks mostly move on, and so does this.
  Place place_of(const yaml_mark_t& mark) {
    if (mark.index < characters_) characters_ = bytes_ = line_start_ = 0;
    for (; characters_ < mark.index && bytes_ < text_.size(); ++characters_) {
      if (text_[bytes_] == '\n') line_start_ = bytes_ + 1;
      ++bytes_;
      while (bytes_ < text_.size() && (static_cast<unsigned char>(text_[bytes_]) & 0xC0U) == 0x80) ++bytes_;
    }
    return {static_cast<std::uint32_t>(mark.line + 1), static_cast<std::uint32_t>(bytes_ - line_start_ + 1)};
  }

  /// Of the current event, up to its last.
  Setting read_value(std::size_t depth) {
    if (depth > max_job_depth) fail(fmt::format("values are nested more than {} deep", max_job_depth));
    if (event_.type == YAML_ALIAS_EVENT) return read_alias(depth);
    const Place place = place_of(event_.start_mark);
    std::string anchor;
    Setting value;
    if (event_.type == YAML_SCALAR_EVENT) {
      anchor = yaml_text(event_.data.scalar.anchor);
      value = read_scalar();
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      anchor = yaml_text(event_.data.sequence_start.anchor);
      refuse_tag(event_.data.sequence_start.tag);
      value = Setting::list({});
      while (advance() != YAML_SEQUENCE_END_EVENT) value.items.push_back(read_value(depth + 1));
    } else {
      anchor = yaml_text(event_.data.mapping_start.anchor);
      refuse_tag(event_.data.mapping_start.tag);
      value = read_mapping(depth);
    }
    value.place = place;
    if (!anchor.empty()) anchors_[anchor] = copy_within_limit(value);
    return value;
  }

  void refuse_tag(const yaml_char_t* tag) {
    if (tag)
      fail("a job has no use for the tag " + quote(yaml_text(tag)) +
           "; text that starts with ! goes in quotes");
  }

  std::string scalar_text() const {
    return {yaml_text(event_.data.scalar.value).data(), event_.data.scalar.length};
  }

  Setting read_scalar() {
    if (yaml_text(event_.data.scalar.tag) == YAML_STR_TAG) return scalar_text();
    refuse_tag(event_.data.scalar.tag);
    return event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? plain_scalar(scalar_text()) : scalar_text();
  }

  Setting copy_within_limit(const Setting& value) {
    aliased_bytes_ += bytes_in(value);
    if (aliased_bytes_ > most_aliased_bytes)
      fail("the job's aliases expand to more than 32 MiB, which is the limit");
    return value;
  }

  Setting read_alias(std::size_t depth) {
    const auto found = anchors_.find(std::string(yaml_text(event_.data.alias.anchor)));
    if (found == anchors_.end())
      fail("no value before this has that anchor; text that starts with * goes in quotes");
    if (depth + depth_of(found->second) > max_job_depth)
      fail(fmt::format("values are nested more than {} deep", max_job_depth));
    return copy_within_limit(found->second);
  }

  Setting read_mapping(std::size_t depth) {
    Setting map = Setting::map();
    std::set<std::string> keys;
    std::vector<Setting> merged;
    while (advance() != YAML_MAPPING_END_EVENT) {
      if (event_.type != YAML_SCALAR_EVENT)
        fail("a key must be text; a value that starts with { or [ goes in quotes");
      const std::string key = scalar_text();
      const Place key_place = place_of(event_.start_mark);
      const bool merges = key == "<<" && event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
      if (!keys.insert(key).second) fail("the key " + quote(key) + " is repeated");
      advance();
      Setting value = read_value(depth + 1);
      value.key = key;
      value.key_place = key_place;
      if (!merges) {
        map.items.push_back(std::move(value));
      } else if (value.form == Setting::Form::Array) {
        merged = std::move(value.items);
      } else {
        merged.push_back(std::move(value));
      }
    }
    for (const Setting& other : merged) {
      if (other.form != Setting::Form::Object)
        refuse(other.place, mistake("<< takes a map, or a list of them"));
      for (const Setting& entry : other.items) {
        if (keys.insert(entry.key).second) map.items.push_back(entry);
      }
    }
    return map;
  }

  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Setting> anchors_;
  std::size_t aliased_bytes_ = 0;
  // How far place_of() has come.
  std::size_t characters_ = 0;
  std::size_t bytes_ = 0;
  std::size_t line_start_ = 0;
};

}  // namespace

Setting read_yaml(std::string_view text) { return YamlReader(text).read_document(); }

}  // namespace weir::core
