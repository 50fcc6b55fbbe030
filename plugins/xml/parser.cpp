#include "xml/parser.hpp"

#include <fmt/core.h>

#include <random>

#include "native/at_scope_end.hpp"
#include "xml/encodings.hpp"

namespace weir::xml {
namespace {

constexpr const char* entity_hint =
    "weir reads nothing outside the document: declare the entity in its DOCTYPE, or write the text itself";
constexpr const char* encoding_hint =
    R"(name the file's encoding in the option "encoding", such as "windows-1252")";

/// Left to itself, expat asks the system for a new one for each document.
unsigned long hash_salt() {
  static const unsigned long salt = std::random_device()() | 1U;
  return salt;
}

bool is_built_in(std::string_view entity) {
  return entity.starts_with('#') || entity == "amp" || entity == "lt" || entity == "gt" || entity == "quot" ||
         entity == "apos";
}

/// The input from the place of an error on, as far as expat has it.
std::string_view context_of(XML_Parser expat) {
  int offset = 0;
  int size = 0;
  const char* bytes = XML_GetInputContext(expat, &offset, &size);
  if (!bytes || offset < 0 || offset > size) return {};
  return {bytes + offset, bytes + size};
}

const char* hint_for(XML_Error code) {
  switch (code) {
    case XML_ERROR_INVALID_TOKEN:
      return "in text and in attributes, & is written &amp; and < is written &lt;";
    case XML_ERROR_UNDEFINED_ENTITY:
      return "XML knows only &amp; &lt; &gt; &quot; and &apos;: write others by number, as in &#160;";
    case XML_ERROR_JUNK_AFTER_DOC_ELEMENT:
      return "a document has one root element: put one around all the records";
    case XML_ERROR_UNKNOWN_ENCODING:
    case XML_ERROR_INCORRECT_ENCODING:
      return encoding_hint;
    default:
      return "";
  }
}

}  // namespace

/// No exception may pass through expat, which is C. It may send a few more events after it is told to stop.
template <auto Method, class... Arguments>
void Parser::relay(void* self, Arguments... arguments) {
  Parser& parser = *static_cast<Parser*>(self);
  if (parser.thrown_) return;
  try {
    try {
      (parser.*Method)(arguments...);
    } catch (Error& error) {
      if (error.line == 0) error.line = parser.line();
      throw;
    }
  } catch (...) {
    parser.thrown_ = std::current_exception();
    XML_StopParser(parser.expat_.get(), XML_FALSE);
  }
}

Parser::Parser(Events& events, Encoding encoding, Shortcut shortcut)
    : events_(events),
      forced_encoding_(encoding == Encoding::Utf8 ? "UTF-8" : nullptr),
      expat_(XML_ParserCreate(forced_encoding_)),
      shortcut_(shortcut) {
  if (!expat_) throw std::bad_alloc();
  configure();
}

void Parser::reset() {
  XML_ParserReset(expat_.get(), forced_encoding_);
  thrown_ = nullptr;
  depth_ = 0;
  has_unread_declarations_ = false;
  entities_.clear();
  configure();
}

void Parser::configure() {
  XML_Parser expat = expat_.get();
  progress_ = {.plain = shortcut_ == Shortcut::None ? Plain::Nothing : Plain::Utf8};
  XML_SetUserData(expat, this);
  XML_SetXmlDeclHandler(expat, relay<&Parser::on_declaration>);
  // It may give an attribute a default, or have its spaces trimmed.
  XML_SetAttlistDeclHandler(expat, [](void* self, const char*, const char*, const char*, const char*, int) {
    static_cast<Parser*>(self)->progress_.plain = Plain::Nothing;
  });
  XML_SetHashSalt(expat, hash_salt());
  XML_SetElementHandler(expat, relay<&Parser::on_start>, relay<&Parser::on_end>);
  XML_SetCharacterDataHandler(expat, relay<&Parser::on_text>);
  XML_SetCommentHandler(expat, relay<&Parser::on_comment>);
  XML_SetProcessingInstructionHandler(expat, relay<&Parser::on_instruction>);
  XML_SetEntityDeclHandler(expat, relay<&Parser::on_entity>);
  XML_SetSkippedEntityHandler(expat, relay<&Parser::on_skipped>);
  XML_SetUnknownEncodingHandler(expat, describe_encoding, nullptr);
  XML_SetNotStandaloneHandler(expat, [](void* self) -> int {
    static_cast<Parser*>(self)->has_unread_declarations_ = true;
    return XML_STATUS_OK;
  });
  XML_SetExternalEntityRefHandler(
      expat, [](XML_Parser from, const char*, const char*, const char* system_id, const char*) -> int {
        relay<&Parser::on_external>(XML_GetUserData(from), system_id);
        return XML_STATUS_OK;
      });
#ifdef WEIR_EXPAT_DEFERS
  // Deferring would hold back the last record of an idle pipe. Our reads grow with an unfinished token
  // instead.
  XML_SetReparseDeferralEnabled(expat, XML_FALSE);
#endif
}

void Parser::parse(std::string_view bytes, bool is_last) {
  constexpr std::size_t largest_piece = std::size_t{256} << 20;
  // By these, expat takes a document for UTF-16.
  const std::string_view lead = bytes.substr(0, 2 - std::min<std::uint64_t>(progress_.fed, 2));
  if (lead.find_first_of(std::string_view("\0\xFE\xFF", 3)) != std::string_view::npos)
    progress_.plain = Plain::Nothing;

  do {
    std::size_t count = bytes.size();
    if (progress_.plain != Plain::Nothing) {
      const std::size_t not_plain = is_between_tags() ? pass_plain_runs(bytes) : progress_.least_feed;
      count = std::min(bytes.find('>', not_plain), bytes.size() - 1) + 1;
    }
    count = std::min(count, largest_piece);
    feed(bytes, count, is_last && count == bytes.size());
    bytes.remove_prefix(count);
    // Expat scans an unfinished token again with each piece, so the pieces grow until one ends a tag.
    progress_.least_feed =
        std::min(progress_.fed - progress_.last_tag_end, std::uint64_t{largest_piece}) / 16;
  } while (!bytes.empty());
}

bool Parser::is_between_tags() const { return depth_ > 0 && progress_.last_tag_end == progress_.fed; }

/// Takes them off the front of `bytes`, and gives how many of the rest expat must have at least.
std::size_t Parser::pass_plain_runs(std::string_view& bytes) {
  constexpr int most_large_elements = 4;
  while (true) {
    const PlainScanner::Run run = scanner_.scan(bytes, progress_.plain == Plain::Utf8);
    tell_of_tokens();
    progress_.passed += run.size;
    progress_.passed_lines += run.lines;
    bytes.remove_prefix(run.size);
    if (run.size > PlainScanner::most_bytes / 2) progress_.large_elements = 0;
    if (!run.is_cut_short) return run.stop_at - run.size;
    if (run.size > 0) continue;
    // Expat gets only its start tag. Each such element costs a scan in vain, so not many in a row do.
    ++progress_.large_elements;
    return progress_.large_elements <= most_large_elements ? 0 : run.stop_at;
  }
}

void Parser::tell_of_tokens() {
  if (scanner_.tokens().empty()) return;
  run_line_ = line();
  const AtScopeEnd leave_run([this] { token_ = nullptr; });
  Attributes attributes = scanner_.attributes();
  try {
    for (const Token& token : scanner_.tokens()) {
      token_ = &token;
      if (token.kind == Token::Kind::Text) {
        events_.text(token.text);
      } else if (token.kind == Token::Kind::End) {
        leave();
      } else {
        enter(token.text, attributes.first(token.attribute_count));
        attributes = attributes.subspan(token.attribute_count);
      }
    }
  } catch (Error& error) {
    if (error.line == 0) error.line = line();
    throw;
  }
}

/// Gives expat the first `count` of `bytes`.
void Parser::feed(std::string_view bytes, std::size_t count, bool is_last) {
  const auto status = XML_Parse(expat_.get(), bytes.data(), static_cast<int>(count), is_last);
  if (thrown_) std::rethrow_exception(thrown_);
  if (status != XML_STATUS_OK) throw malformed(bytes, progress_.fed).in_file("", line());
  progress_.fed += count;
}

std::uint64_t Parser::line() const {
  return token_ ? run_line_ + token_->lines : XML_GetCurrentLineNumber(expat_.get()) + progress_.passed_lines;
}

std::uint64_t Parser::begin() const {
  if (token_) return progress_.fed + progress_.passed + token_->begin;
  return static_cast<std::uint64_t>(std::max<XML_Index>(0, XML_GetCurrentByteIndex(expat_.get()))) +
         progress_.passed;
}

std::uint64_t Parser::end() const {
  return begin() + (token_ ? token_->end - token_->begin : XML_GetCurrentByteCount(expat_.get()));
}

void Parser::enter(std::string_view name, Attributes attributes) {
  ++depth_;
  if (depth_ > max_depth)
    throw failure(fmt::format("elements are nested more than {} levels deep", max_depth));
  events_.start(name, attributes);
}

void Parser::leave() {
  events_.end();
  --depth_;
}

void Parser::note_tag_end() { progress_.last_tag_end = end() - progress_.passed; }

void Parser::on_declaration(const char* /*version*/, const char* encoding, int /*standalone*/) {
  if (!encoding || forced_encoding_ || progress_.plain == Plain::Nothing ||
      equal_ignoring_case(encoding, "utf-8"))
    return;
  const bool extends_ascii =
      std::ranges::any_of(std::array{"us-ascii", "iso-8859-1", "iso-8859-15", "windows-1252"},
                          [&](const char* known) { return equal_ignoring_case(encoding, known); });
  progress_.plain = extends_ascii ? Plain::Ascii : Plain::Nothing;
}

void Parser::on_start(const char* name, const char** attributes) {
  attributes_.clear();
  for (; *attributes; attributes += 2) attributes_.push_back({attributes[0], attributes[1]});
  note_tag_end();
  enter(name, attributes_);
  if (has_unread_declarations_ && !attributes_.empty()) check_attribute_entities();
}

void Parser::on_end(const char* /*name*/) {
  note_tag_end();
  leave();
}

void Parser::on_text(const char* bytes, int size) { events_.text({bytes, static_cast<std::size_t>(size)}); }

void Parser::on_entity(const char* name, int is_parameter, const char* value, int size, const char* /*base*/,
                       const char* /*system_id*/, const char* /*public_id*/, const char* /*notation*/) {
  progress_.plain =
      Plain::Nothing;  // Expat weighs what entities expand to against the bytes that it has had.
  if (is_parameter == 0 && value) entities_.try_emplace(name, value, size);
}

void Parser::on_skipped(const char* name, int is_parameter) {
  if (is_parameter != 0) return;
  events_.unresolved(
      bad_row(fmt::format("the entity &{}; is not declared in the document", name)).with_hint(entity_hint));
}

void Parser::on_external(const char* system_id) {
  events_.unresolved(bad_row("an external entity refers to " + quote(system_id) + ", which is never read")
                         .with_hint(entity_hint));
}

/// Where an unread DTD might declare an entity, expat drops it from an attribute without a word. So the start
/// tag is searched as it was written. Expat has just expanded the same references, within its limits.
void Parser::check_attribute_entities() {
  markup_.clear();
  XML_SetDefaultHandlerExpand(expat_.get(), relay<&Parser::on_markup>);
  XML_DefaultCurrent(expat_.get());
  XML_SetDefaultHandlerExpand(expat_.get(), nullptr);
  for (std::vector<std::string_view> texts{markup_}; !texts.empty();) {
    const std::string_view text = texts.back();
    texts.pop_back();
    for (std::size_t at = text.find('&'); at != std::string_view::npos; at = text.find('&', at + 1)) {
      const std::string name(text.substr(at + 1, text.find(';', at) - at - 1));
      if (is_built_in(name)) continue;
      const auto entity = entities_.find(name);
      if (entity == entities_.end()) {
        on_skipped(name.c_str(), 0);
        return;
      }
      texts.emplace_back(entity->second);
    }
  }
}

/// `bytes` are those from the `position` in expat's input on. It may have been given only a part of them.
Error Parser::malformed(std::string_view bytes, std::uint64_t position) const {
  const XML_Error code = XML_GetErrorCode(expat_.get());
  const XML_Index at = XML_GetCurrentByteIndex(expat_.get());
  const bool is_in_bytes = std::cmp_greater_equal(at, position) && at - position < bytes.size();
  const std::string_view rest = is_in_bytes ? bytes.substr(at - position) : context_of(expat_.get());
  const std::string_view context = rest.substr(0, rest.find_first_of("\r\n"));
  const std::string place = context.empty() ? "" : ", at " + quote(context, 40);
  if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
    return failure("entity references expand to more than 100 times the document's size");
  }
  if (code == XML_ERROR_NO_ELEMENTS && depth_ > 0) {
    return failure("the XML is truncated: it ends before its elements are closed");
  }
  if ((code == XML_ERROR_INVALID_TOKEN || code == XML_ERROR_PARTIAL_CHAR) && !context.empty() &&
      utf8_prefix(context.substr(0, 4)) == 0) {
    return failure("the text is not UTF-8, or not in the encoding that it declares" + place)
        .with_hint(encoding_hint);
  }
  return failure(fmt::format("bad XML: {}{}", XML_ErrorString(code), place)).with_hint(hint_for(code));
}

}  // namespace weir::xml
