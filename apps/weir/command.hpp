// A command of the program. Its parsing, its help, the man page and the completion all come from this.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace weir::app {

/// The words of a flag's value or an operand that is spelt as mermaid|dot. None for one in capitals.
std::vector<std::string> choices_in(const std::string& placeholder);

struct Flag {
  std::string name;   // Without dashes.
  std::string value;  // Such as FILE, or the only words allowed, as mermaid|dot; empty for a switch.
  std::string help;
  char letter = 0;
  bool repeats = false;

  /// As `-p, --param NAME=VALUE`.
  std::string spelt() const;
  /// `help`, and whether it may be repeated.
  std::string full_help() const;
};

class Arguments;

struct Command {
  std::string name;
  std::vector<std::string> operands;  // One in brackets is optional.
  std::string summary;
  std::vector<Flag> flags;  // Without those that every command takes.
  std::vector<std::string> examples;
  /// Gives the exit status. An Error that it throws is shown, and sets the status by its fault.
  int (*run)(const Arguments&);

  std::vector<Flag> all_flags() const;
  std::string usage() const;
  std::string help() const;
};

const std::vector<Command>& commands();

/// A command's words, parsed.
class Arguments {
 public:
  /// Throws a mistake that names the nearest flag.
  Arguments(const Command& command, const std::vector<std::string>& words);

  const std::vector<std::string>& operands() const { return operands_; }
  bool has(const std::string& flag) const { return values_.contains(flag); }
  std::vector<std::string> all(const std::string& flag) const;
  std::optional<std::string> text(const std::string& flag) const;
  std::optional<std::uint64_t> number(const std::string& flag, std::uint64_t least) const;
  /// The values of a flag that are spelt KEY=VALUE. No key may be repeated.
  std::vector<std::pair<std::string, std::string>> pairs(const std::string& flag) const;

 private:
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace weir::app
