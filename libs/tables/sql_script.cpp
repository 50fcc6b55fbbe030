#include "tables/sql_script.hpp"

namespace weir::tables {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) {
  return (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || c == '_' || (c & 0x80) != 0;
}
bool is_blank(char c) { return std::string_view(" \t\r\n\f\v").find(c) != npos; }
bool is_comment(std::string_view token) { return token.starts_with("--") || token.starts_with("/*"); }

std::size_t end_of_word(std::string_view sql, std::size_t at, bool with_dollars) {
  const auto is_part = [&](char c) { return is_letter(c) || is_digit(c) || (with_dollars && c == '$'); };
  while (at < sql.size() && is_part(sql[at])) ++at;
  return at;
}

std::size_t end_of_quoted(std::string_view sql, std::size_t open, bool with_backslashes) {
  for (std::size_t at = open + 1; at < sql.size(); ++at) {
    const bool is_quote = sql[at] == sql[open];
    const bool is_doubled = is_quote && sql.substr(at + 1).starts_with(sql[open]);
    if (is_quote && !is_doubled) return at + 1;
    if (is_doubled || (with_backslashes && sql[at] == '\\')) ++at;
  }
  return npos;
}

std::size_t end_of_block_comment(std::string_view sql) {
  int depth = 0;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    const std::string_view pair = sql.substr(at, 2);
    if (pair != "/*" && pair != "*/") continue;
    ++at;
    depth += pair == "/*" ? 1 : -1;
    if (depth == 0) return at + 1;
  }
  return npos;
}

std::size_t end_of_dollars(std::string_view sql) {
  const std::size_t tag_end = end_of_word(sql, 1, false);
  if (sql.substr(tag_end, 1) != "$" || is_digit(sql[1])) return tag_end;
  const std::string_view tag = sql.substr(0, tag_end + 1);
  const std::size_t close = sql.find(tag, tag.size());
  return close == npos ? npos : close + tag.size();
}

/// The length of the first token, as far as quoting goes; npos where it is never closed.
std::size_t end_of_token(std::string_view sql) {
  if (sql.starts_with("--")) return sql.find_first_of("\r\n");
  if (sql.starts_with("/*")) return end_of_block_comment(sql);
  if (sql.starts_with("::")) return 2;
  if (sql.starts_with("e'") || sql.starts_with("E'")) return end_of_quoted(sql, 1, true);
  if (sql[0] == '\'' || sql[0] == '"') return end_of_quoted(sql, 0, false);
  if (sql[0] == '$') return end_of_dollars(sql);
  return std::max<std::size_t>(1, end_of_word(sql, 0, true));
}

bool ends_a_value(char c) { return is_letter(c) || is_digit(c) || std::string_view(")]'\"").find(c) != npos; }

}  // namespace

std::string ScriptStatement::filled(const std::function<std::string(const std::string& name)>& spell) const {
  std::string sql = pieces.front();
  for (std::size_t i = 0; i < parameters.size(); ++i) sql += " " + spell(parameters[i]) + " " + pieces[i + 1];
  return sql;
}

std::vector<ScriptStatement> split_script(std::string_view sql) {
  std::vector<ScriptStatement> statements;
  ScriptStatement current;
  char previous = 0;  // The end of the statement's last token.
  int brackets = 0;
  int parentheses = 0;
  while (!sql.empty()) {
    std::string_view token = sql.substr(0, end_of_token(sql));
    const bool may_be_slice = brackets > 0 && ends_a_value(previous);
    if (token == ";" && parentheses == 0) {
      if (previous != 0) statements.push_back(current);
      current = {};
      previous = 0;
    } else if (token == ":" && sql.size() > 1 && is_letter(sql[1]) && !may_be_slice) {
      token = sql.substr(0, end_of_word(sql, 1, false));
      current.parameters.emplace_back(token.substr(1));
      current.pieces.emplace_back();
      previous = token.back();
    } else {
      if (token == "[" || token == "{") ++brackets;
      if (token == "]" || token == "}") --brackets;
      if (token == "(") ++parentheses;
      if (token == ")") --parentheses;
      current.pieces.back() += token;
      if (!is_blank(token[0]) && !is_comment(token)) previous = token.back();
    }
    sql.remove_prefix(token.size());
  }
  if (previous != 0) statements.push_back(current);
  return statements;
}

}  // namespace weir::tables
