#include <fmt/core.h>

#include "command.hpp"
#include "reference/reference.hpp"

namespace weir::app::reference {
namespace {

constexpr std::string_view opening = R"(.TH WEIR 1 "" weir "User Commands"
.nh
.ad l
.SH NAME
weir \- stream rows between files and databases
.SH SYNOPSIS
.B weir
.IR COMMAND " [" FLAG ]...
.SH DESCRIPTION
weir reads rows from sources, passes them through transforms and writes them to destinations, all of which are plugins.
Rows, listings and pictures go to standard output; errors, notes and progress go to standard error.
.SH COMMANDS
)";

constexpr std::string_view closing = R"(.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
The run failed, and no destination changed.
.TP
.B 2
The command line or the job is wrong.
.TP
.B 3
The run failed after something was, or may have been, committed or posted.
.TP
.B 128 + N
Signal N.
.SH ENVIRONMENT
.TP
.B WEIR_PLUGIN_PATH
Folders to search for plugins, spelt as PATH is.
.TP
.B INSERT_MAX_SIZE
The cap on a batch, for a database or an HTTP destination that sets none.
.TP
.B TMPDIR
Where rows that have to wait are kept.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The manual, in
.IR share/doc/weir .
)";

/// Lines that are never taken for requests, and whose hyphens and quotes can be pasted into a shell.
std::string text(std::string_view plain) {
  static const std::map<char, std::string> escapes{
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'\n', "\n\\&"}};
  std::string out = "\\&";
  for (const char c : plain) out += escapes.contains(c) ? escapes.at(c) : std::string(1, c);
  return out;
}

}  // namespace

std::string man_page() {
  std::string out(opening);
  for (const auto& command : commands()) {
    out += fmt::format(".SS {}\n{}\n", text(command.usage()), text(command.summary));
    for (const auto& flag : command.all_flags())
      out += fmt::format(".TP\n\\fB{}\\fR\n{}\n", text(flag.spelt()), text(flag.full_help()));
    out += ".PP\nExamples:\n.RS\n.EX\n";
    for (const auto& example : command.examples) out += text(example) + "\n";
    out += ".EE\n.RE\n";
  }
  return out.append(closing);
}

}  // namespace weir::app::reference
