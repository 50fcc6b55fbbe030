// All that a parser tells of a document, as text.
#pragma once

#include <fmt/core.h>

#include "xml/parser.hpp"

namespace weir::xml {

class EventLog final : Events {
 public:
  /// The document comes `piece` bytes at a time.
  static std::string of(std::string_view document, std::size_t piece, Parser::Shortcut shortcut) {
    EventLog log(shortcut);
    try {
      do {
        const std::string_view some = document.substr(0, piece);
        document.remove_prefix(some.size());
        log.parser_.parse(some, document.empty());
      } while (!document.empty());
    } catch (const Error& error) {
      // How much of the text before a fault is told depends on the pieces.
      const std::string message = error.message.substr(0, error.message.find(", at "));
      return fmt::format("{}\nline {}: {}", log.events_, error.line, message);
    }
    return log.events_;
  }

 private:
  explicit EventLog(Parser::Shortcut shortcut) : parser_(*this, Parser::Encoding::AsDeclared, shortcut) {}

  void add(std::string_view event) { events_.append(std::exchange(text_, {})).append("\n").append(event); }

  void start(std::string_view name, Attributes attributes) override {
    add(fmt::format("<{} at {}, line {}, depth {}", name, parser_.begin(), parser_.line(), parser_.depth()));
    for (const auto& [key, value] : attributes) events_ += fmt::format(" {}=[{}]", key, value);
  }
  void end() override { add(fmt::format("end at {}", parser_.end())); }
  void text(std::string_view piece) override { text_ += piece; }
  void comment(const char* text) override { add(text); }
  void unresolved(Error why) override { add(why.message); }

  Parser parser_;
  std::string events_;
  std::string text_;
};

}  // namespace weir::xml
