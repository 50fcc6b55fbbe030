// What is made from the declarations of the commands and the components.
#pragma once

#include "loading/catalog.hpp"

namespace weir::app::reference {

std::string commands_page();
std::string man_page();
std::string bash_completion();

std::string components_page(const core::Catalog& catalog);
std::string job_schema(const core::Catalog& catalog);

/// An option's help, with its choices, and its default or that it is required. `mark` goes around a value.
std::string explain(const core::OptionInfo& option, std::string_view mark);

}  // namespace weir::app::reference
