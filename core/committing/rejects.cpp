#include "committing/rejects.hpp"

#include <fmt/core.h>

#include "messages/wording.hpp"
#include "running/first_failure.hpp"
#include "text/value_text.hpp"

namespace weir::core {
namespace {

/// With U+FFFD for each byte that is not UTF-8.
std::string made_valid(std::string_view text) {
  std::string valid;
  while (true) {
    const std::size_t good = utf8_prefix(text);
    valid += text.substr(0, good);
    if (good == text.size()) return valid;
    valid += "\xEF\xBF\xBD";
    text.remove_prefix(good + 1);
  }
}

void write_reject(Buffer& out, const BadRow& bad, const Secrets& secrets) {
  const auto add_text = [&](std::string_view lead, std::string_view text) {
    out.append(lead);
    write_json_string(out, made_valid(text));
  };
  const Error& why = bad.why;
  add_text(R"({"step":)", bad.node->spec.id);
  const std::string column = why.column.empty() ? "" : "column " + quote(why.column) + ": ";
  add_text(R"(,"reason":)", secrets.mask(column + why.message));
  if (const OriginFile* file = bad.origin.file) {
    if (!file->name.empty()) add_text(R"(,"file":)", secrets.mask(file->name));
    out.append(fmt::format(R"(,"{}":{})", file->counts_records ? "record" : "line", bad.origin.position));
  }
  if (bad.is_json) {
    out.append(R"(,"row":)");
    out.append(bad.record);
  } else {
    add_text(R"(,"text":)", bad.record);
    if (utf8_prefix(bad.record) < bad.record.size()) {
      out.append(R"(,"base64":")");
      write_base64(out, bad.record);
      out.push('"');
    }
  }
  out.append("}\n");
}

/// As a file does whose writer was killed. The next bad row must not be joined to that line.
bool ends_inside_line(const OutputPath& path) {
  if (without_compression_extension(path.written()) != path.written()) return false;
  const auto file = path.file_system().open(path.written());
  char last = 0;
  file->read_at(file->facts().size - 1, {&last, 1});
  return last != '\n';
}

/// The oldest bad row of one step that has not been written.
struct SpoolHead {
  Spool* spool;
  Origin origin;
  std::string_view line;

  bool advance() {
    const auto record = spool->pop();
    if (!record) return false;
    std::memcpy(&origin, record->data(), sizeof origin);
    line = record->substr(sizeof origin);
    return true;
  }

  /// By source and then by place in it; rows with no origin go last.
  bool operator<(const SpoolHead& other) const {
    if (!origin.file || !other.origin.file) return origin.file != nullptr && other.origin.file == nullptr;
    if (origin.file->step != other.origin.file->step) return origin.file->step < other.origin.file->step;
    return origin.precedes(other.origin);
  }
};

}  // namespace

Rejects::Rejects(Session& session, std::size_t steps) : session_(session), spools_(steps) {
  if (!session.keeps_rejects()) return;
  OutputSettings settings;
  settings.waiting = [&session] { session.check_stop(); };
  settings.output_closed = [&session] { session.output_closed = true; };
  settings.warn = [&session](const std::string& message) { session.log(Level::Warning, message); };
  // An earlier run's bad rows will not be read again.
  if (session.remembers) settings.mode = OutputSettings::Mode::Append;
  output_.emplace(OutputPath(session.files(), session.numbered(session.context.rejects)),
                  std::move(settings));
}

void Rejects::open() {
  if (!output_) return;
  const bool adds_to_bytes = output_->start_file();
  if (adds_to_bytes && ends_inside_line(output_->path())) output_->write("\n");
}

void Rejects::add(const BadRow& bad) {
  Buffer record;
  record.push(bad.origin);
  write_reject(record, bad, session_.secrets);
  spools_[bad.node->index].push(record.view());
  const auto most = session_.context.max_rejects;
  ++count_;
  if (!most || count_ <= *most) return;
  prepare();
  commit();
  throw Problems(problem_of(bad, fmt::format("that makes {}, and --max-rejects allows {}; they are in {}",
                                             count_of(count_, "bad row"), *most, output_->path().written())));
}

void Rejects::check_share(std::uint64_t read) {
  const auto most = session_.context.max_rejects_percent;
  if (!most || count_ == 0) return;
  // With one rounding, a share that is just the limit is the same double.
  const double percent = 100 * static_cast<double>(count_) / static_cast<double>(std::max(read, count_));
  if (percent <= *most) return;
  prepare();
  commit();
  throw failure(fmt::format("{} in {} read is {:.4g}%, and --max-rejects allows {}%; they are in {}",
                            count_of(count_, "bad row"), read, percent, *most, output_->path().written()));
}

void Rejects::prepare() {
  if (!output_) return;
  std::vector<SpoolHead> heads;
  for (auto& spool : spools_) {
    SpoolHead head{&spool};
    const bool has_rows = head.advance();
    if (has_rows) heads.push_back(head);
  }
  while (!heads.empty()) {
    const auto first = std::min_element(heads.begin(), heads.end());
    output_->write(first->line);
    const bool has_more = first->advance();
    if (!has_more) heads.erase(first);
  }
  output_->prepare();
}

void Rejects::commit() {
  if (output_) output_->commit();
}

}  // namespace weir::core
