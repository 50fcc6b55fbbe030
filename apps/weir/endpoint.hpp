// A file or a URL on the command line, as a source or a destination.
#pragma once

#include <weir/setting.hpp>

#include "command.hpp"
#include "loading/catalog.hpp"

namespace weir::app {

inline const Flag from_flag{"from", "SOURCE", "The source to use, where the name doesn't tell."};
inline const Flag input_flag{"input", "KEY=VALUE",
                             "Sets an option of the source. A dotted key reaches inside one.", 'i', true};

struct Endpoint {
  std::string component;  // As a job names it.
  const core::ComponentInfo* info;
  Setting options;
};

/// The component is the one that --from or --to names, or else the one for the URL's scheme or the file's
/// extension. Its options are the location, and those of -i or -o.
Endpoint source_at(const std::string& location, const core::Catalog& catalog, const Arguments& arguments);
Endpoint destination_at(const std::string& location, const core::Catalog& catalog,
                        const Arguments& arguments);

/// What to call a table of this source's rows; empty if nothing suggests itself.
std::string table_name_for(const Endpoint& source);

/// Sets an option from the command line. The key is split at as many dots as the option has levels, so that a
/// column's name may hold one.
void set_dotted(Setting& options, const core::ComponentInfo& info, std::string_view key, std::string value);

}  // namespace weir::app
