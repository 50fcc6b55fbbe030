#include "values/number_text.hpp"
