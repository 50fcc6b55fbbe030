// The test kit. It loads a plugin's library and plays the host, through the C ABI:
//
//     const Plugin plugin(WEIR_PLUGIN_FILE);
//     const Outcome out = plugin.step("words", {{"column", "title"}}).transform({"title: text", {{"a b"}}});
//     expect(out.table, {"title: text, word: text", {{"a b", "a"}, {"a b", "b"}}});
//
// test/step.hpp has the ways to run a component, and test/outcome.hpp what comes of them. Tables, values and
// rejects compare and print, so any test framework can stand in for the few functions here.
#pragma once

#include <functional>
#include <iostream>
#include <sstream>
#include <weir/test/step.hpp>

namespace weir::test {

namespace detail {

template <class T>
std::string shown(const T& value) {
  std::ostringstream out;
  if constexpr (std::is_convertible_v<T, std::string>) {
    out << Value(value);
  } else if constexpr (requires { out << value; }) {
    out << std::boolalpha << value;
  } else if constexpr (requires { value.second; }) {
    out << shown(value.first) << ": " << shown(value.second);
  } else {
    for (const auto& item : value) out << (out.tellp() > 0 ? "\n" : "") << shown(item);
    if (value.empty()) out << "nothing";
  }
  return out.str();
}

inline Error unexpected(const std::string& expected, const std::string& found, const char* file, int line) {
  return failure("expected\n" + expected + "\nbut found\n" + found).in_file(file, line);
}

}  // namespace detail

/// Throws an Error that shows both unless they are equal.
template <class T>
void expect(const T& found, const std::type_identity_t<T>& expected, const char* file = __builtin_FILE(),
            int line = __builtin_LINE()) {
  if (!(found == expected))
    throw detail::unexpected(detail::shown(expected), detail::shown(found), file, line);
}

/// Throws unless `body` throws an Error whose message holds `words`.
inline void expect_error(const std::function<void()>& body, const std::string& words,
                         const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  std::string found = "no error";
  try {
    body();
  } catch (const Error& error) {
    if (error.message.find(words) != std::string::npos) return;
    found = error.message;
  }
  throw detail::unexpected("an error with " + quote(words), found, file, line);
}

struct Test {
  std::string name;
  std::function<void()> body;
};

/// Runs every test, says how each went, and gives the exit status for main().
inline int run_tests(const std::vector<Test>& tests) {
  std::size_t passed = 0;
  for (const auto& [name, body] : tests) {
    try {
      body();
      ++passed;
      std::cout << "passed: " << name << '\n';
    } catch (const Error& error) {
      std::cout << "FAILED: " << name << '\n';
      if (!error.file.empty()) std::cout << error.file << ':' << error.line << ": ";
      if (!error.column.empty()) std::cout << "column " << quote(error.column) << ": ";
      std::cout << error.message << '\n' << error.hint << '\n';
    } catch (const std::exception& error) {
      std::cout << "FAILED: " << name << '\n' << error.what() << "\n\n";
    }
    std::cout.flush();
  }
  return passed == tests.size() ? 0 : 1;
}

}  // namespace weir::test
