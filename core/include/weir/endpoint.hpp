// A file or a URL as a source or a destination, chosen as `weir copy` chooses it.
#pragma once

#include <weir/host.hpp>
#include <weir/plugins.hpp>

namespace weir {

/// Give `component` and `options` to Job::source() or Job::destination().
struct Endpoint {
  std::string component;
  Setting options = Setting::map();  // At first only the location, as "path" or "url".
  FoundComponent found;
  /// Only its status and errors are set. Unless it is ok, nothing else is.
  Report report;

  /// Sets an option from text, as -i and -o do: the value will be read by the option's type, and a dotted key
  /// such as types.zip reaches inside a map.
  WEIR_CORE_API void set(std::string_view key, std::string value);
};

/// Both take the component that `named` names, or else the one that declares the URL's scheme or the file's
/// extension, in any letter case and before any .gz or .zst. Nothing is opened.
WEIR_CORE_API Endpoint source_at(const Host& host, const std::string& location,
                                 const std::optional<std::string>& named = {});
WEIR_CORE_API Endpoint destination_at(const Host& host, const std::string& location,
                                      const std::optional<std::string>& named = {});

/// The source that gives the changes of that database: the one of source_at(), with `_changes` after its
/// name.
WEIR_CORE_API Endpoint changes_at(const Host& host, const std::string& location);

/// What to call a table of this source's rows: its own table, its file, or the fixed part of its glob. Empty
/// if nothing suggests itself.
WEIR_CORE_API std::string table_name_for(const Endpoint& source);

}  // namespace weir
