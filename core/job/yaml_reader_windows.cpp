#include "job/yaml_reader.hpp"
#include "messages/problem.hpp"

namespace weir::core {

Setting read_yaml(std::string_view /*text*/) {
  refuse({}, mistake("weir for Windows reads jobs only as JSON"));
}

}  // namespace weir::core
