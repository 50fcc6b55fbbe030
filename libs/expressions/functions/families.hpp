// The tables of functions. Each is defined in the file of its name.
#pragma once

#include "expressions/function.hpp"

namespace weir::expressions {

extern const Family choice_functions;
extern const Family text_functions;
extern const Family pattern_functions;
extern const Family number_functions;
extern const Family time_functions;
extern const Family json_functions;
extern const Family list_functions;
extern const Family cleaning_functions;

}  // namespace weir::expressions
