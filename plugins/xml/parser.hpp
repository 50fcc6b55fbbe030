// Expat, made safe. Every XML that this plugin reads goes through it, so the source and the transforms accept
// and refuse the same documents.
//
// Names come as they are written: expat would refuse a prefix that nothing declares.
// Nothing outside the document is ever read. Runs of plain elements go past expat; see plain_scanner.hpp.
#pragma once

#include <expat.h>

#include <exception>
#include <memory>
#include <unordered_map>
#include <weir/error.hpp>
#include "xml/plain_scanner.hpp"

namespace weir::xml {

inline constexpr std::size_t max_depth = 1024;

inline bool is_blank(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; });
}

/// What a document holds, in order, as UTF-8. An exception thrown here ends the parse and comes out of it.
class Events {
 public:
  virtual ~Events() = default;
  virtual void start(std::string_view name, Attributes attributes) = 0;
  virtual void end() = 0;
  /// One run of text may come in several pieces.
  virtual void text(std::string_view piece) = 0;
  virtual void comment(const char* /*text*/) {}
  virtual void instruction(const char* /*target*/, const char* /*data*/) {}
  /// The element that is open refers to an entity whose text is not in the document.
  virtual void unresolved(Error why) = 0;
};

class Parser {
 public:
  enum class Encoding : std::uint8_t {
    AsDeclared,
    Utf8,  // The bytes have been converted, so the declaration no longer holds.
  };

  /// The events are the same either way.
  enum class Shortcut : std::uint8_t { PlainRuns, None };

  Parser(Events& events, Encoding encoding, Shortcut shortcut = Shortcut::PlainRuns);
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() = default;

  /// Throws a failure, with its line, where the document is not well formed or is past a limit.
  void parse(std::string_view bytes, bool is_last);
  /// Gets ready for another document.
  void reset();

  /// The count of open elements. In start() and end() it includes the element itself.
  std::size_t depth() const { return depth_; }
  std::uint64_t line() const;
  /// In an event, where its bytes begin and end. After parse(), begin() is no later than the next event.
  std::uint64_t begin() const;
  std::uint64_t end() const;

 private:
  template <auto Method, class... Arguments>
  static void relay(void* self, Arguments... arguments);

  /// Which bytes of a document may be plain.
  enum class Plain : std::uint8_t { Utf8, Ascii, Nothing };

  /// How far a document has come.
  struct Progress {
    Plain plain = Plain::Utf8;
    std::uint64_t fed = 0;           // The bytes that expat has been given.
    std::uint64_t last_tag_end = 0;  // Among those.
    std::uint64_t passed = 0;        // The bytes that have gone past it,
    std::uint64_t passed_lines = 0;  // and their line ends.
    std::size_t least_feed = 0;
    int large_elements = 0;  // Those that have been entered since the last plain run.
  };

  void configure();
  bool is_between_tags() const;
  std::size_t pass_plain_runs(std::string_view& bytes);
  void tell_of_tokens();
  void feed(std::string_view bytes, std::size_t count, bool is_last);
  void enter(std::string_view name, Attributes attributes);
  void leave();
  void note_tag_end();
  void on_declaration(const char* version, const char* encoding, int standalone);
  void on_start(const char* name, const char** attributes);
  void on_end(const char* name);
  void on_text(const char* bytes, int size);
  void on_comment(const char* text) { events_.comment(text); }
  void on_instruction(const char* target, const char* data) { events_.instruction(target, data); }
  void on_markup(const char* bytes, int size) { markup_.append(bytes, size); }
  void on_entity(const char* name, int is_parameter, const char* value, int size, const char* base,
                 const char* system_id, const char* public_id, const char* notation);
  void on_skipped(const char* name, int is_parameter);
  void on_external(const char* system_id);
  void check_attribute_entities();
  Error malformed(std::string_view bytes, std::uint64_t position) const;

  struct Free {
    void operator()(XML_Parser expat) const { XML_ParserFree(expat); }
  };

  Events& events_;
  const char* forced_encoding_;
  std::unique_ptr<XML_ParserStruct, Free> expat_;
  std::exception_ptr thrown_;
  std::size_t depth_ = 0;
  bool has_unread_declarations_ = false;
  std::unordered_map<std::string, std::string> entities_;
  std::string markup_;
  std::vector<Attribute> attributes_;

  Shortcut shortcut_;
  Progress progress_;
  PlainScanner scanner_;
  const Token* token_ = nullptr;  // That of the event, if it is not expat's.
  std::uint64_t run_line_ = 0;    // On which its run starts.
};

}  // namespace weir::xml
