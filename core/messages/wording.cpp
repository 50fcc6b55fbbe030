#include "messages/wording.hpp"

#include <fmt/core.h>

#include "messages/flag_names.hpp"
#include "text/characters.hpp"

namespace weir::core {
namespace {

std::string_view line_of(std::string_view text, std::uint32_t line) {
  for (std::uint32_t passed = 1; passed < line; ++passed) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find('\n'));
}

/// The part of a line around a column, with a caret under it.
std::string excerpt(std::string_view whole_line, std::size_t column, const Secrets& secrets) {
  constexpr std::size_t before = 40;
  constexpr std::size_t width = 68;
  std::string line = secrets.mask(std::string(whole_line));
  std::ranges::replace_if(line, [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
  // Masking moves what follows a secret.
  const std::size_t masked_column = secrets.mask(std::string(whole_line.substr(0, column))).size();
  const std::size_t at = std::min(line.size(), masked_column);

  const std::size_t indent = std::min(line.find_first_not_of(' '), at);
  const bool fits = line.size() - indent <= width;
  std::size_t begin = fits ? indent : std::max(indent, at - std::min(at, before));
  while (begin < at && continues_character(line[begin])) ++begin;
  std::size_t end = std::min(line.size(), begin + width);
  while (end < line.size() && continues_character(line[end])) ++end;

  const std::string_view lead = begin > indent ? "..." : "";
  std::string_view shown = std::string_view(line).substr(begin, end - begin);
  shown = shown.substr(0, utf8_prefix(shown));
  if (shown.find_first_not_of(' ') == std::string_view::npos) return {};
  return fmt::format("\n    {}{}{}\n    {:{}}^", lead, shown, end < line.size() ? "..." : "", "",
                     lead.size() + count_characters(shown.substr(0, at - begin)));
}

std::string data_place(const Problem& problem) {
  const Error& error = problem.error;
  std::string place = error.file == "-" ? "standard input" : error.file;
  const auto add = [&](const std::string& part) { place += (place.empty() ? "" : ", ") + part; };
  if (error.line > 0) add(fmt::format("{} {}", problem.counts_records ? "record" : "line", error.line));
  if (!error.column.empty()) add("column " + quote(error.column));
  return place.empty() ? place : place + ": ";
}

void add_lines(std::string& out, std::string_view lines) {
  if (lines.empty()) return;
  out += "\n  ";
  for (const char c : lines) {
    out += c;
    if (c == '\n') out += "  ";
  }
}

/// All of a message but its text.
Message about_data(const Problem& problem) {
  const Error& error = problem.error;
  Message message{.step = problem.step, .file = error.file, .column = error.column};
  if (problem.counts_records) {
    message.record = error.line;
  } else {
    message.line = error.line;
  }
  return message;
}

}  // namespace

Message masked(Message message, const Secrets& secrets) {
  message.text = without_flags(std::move(message.text));
  for (std::string* part : {&message.text, &message.step, &message.file, &message.column}) {
    *part = secrets.mask(std::move(*part));
  }
  return message;
}

Message word(const Problem& problem, const JobText& job, const Secrets& secrets) {
  const Error& error = problem.error;
  const Place place = problem.place;
  const bool points_at_job = error.fault == Fault::Mistake && place.line > 0;
  const std::string_view line = points_at_job ? line_of(job.text, place.line) : "";
  Message message = about_data(problem);
  std::string& out = message.text;
  if (points_at_job) {
    const std::size_t character = count_characters(line.substr(0, place.column - 1)) + 1;
    out = fmt::format("{}, line {}, column {}: ", job.name, place.line, character);
    if (message.file.empty()) {
      message.file = job.name;
      message.line = place.line;
      message.character = character;
    }
  }
  out += data_place(problem) + error.message;
  if (points_at_job) out += excerpt(line, place.column - 1, secrets);
  if (!problem.subject.empty()) {
    add_lines(out, "in " + problem.subject + (error.option.empty() ? "" : ", option " + quote(error.option)));
  }
  add_lines(out, error.hint);
  if (error.fault == Fault::Bug)
    add_lines(out, "this is a bug in that component or in weir, not in your job");
  return masked(std::move(message), secrets);
}

std::vector<Message> word(Problems problems, const JobText& job, const Secrets& secrets) {
  std::ranges::stable_sort(problems.all, {},
                           [](const Problem& each) { return std::pair(each.place.line, each.place.column); });
  std::vector<Message> messages;
  for (const auto& problem : problems.all) messages.push_back(word(problem, job, secrets));
  return messages;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace weir::core
