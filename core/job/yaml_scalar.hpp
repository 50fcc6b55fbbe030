// What a YAML scalar with no quotes stands for.
#pragma once

#include <weir/setting.hpp>

namespace weir::core {

Setting plain_scalar(const std::string& text);

}  // namespace weir::core
