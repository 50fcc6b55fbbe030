// Keeping secrets out of messages and reports.
#pragma once

#include <string>
#include <vector>

namespace weir::core {

class Secrets {
 public:
  /// Text to hide wherever it turns up. Text of under four bytes is left, as it is in too many words.
  void add(std::string secret);
  /// Adds the passwords of the URLs and connection strings in `text`.
  void add_passwords_in(std::string_view text);

  /// Adds what signs a URL, or lets its holder in.
  void add_signatures_in(std::string_view url);

  /// `text` with *** for each secret, and for the password of any URL or connection string.
  std::string mask(std::string text) const;

 private:
  std::vector<std::string> secrets_;
};

/// Whether `text` holds a URL or a connection string with a password.
bool has_password(std::string_view text);

/// Whether a URL's query has a parameter that signs it, or lets its holder in.
bool has_signature(std::string_view url);

}  // namespace weir::core
