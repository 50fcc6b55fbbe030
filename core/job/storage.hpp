// What a step says of the file systems that its files are in.
#pragma once

#include <map>
#include <set>
#include <weir/setting.hpp>

namespace weir::core {

class Catalog;
class Secrets;
class Substitution;
struct Usage;

struct Storage {
  /// By scheme, checked. Only where the step has `storage`.
  std::map<std::string, Setting> options;
  /// The entries of `storage` that are secrets.
  std::set<std::string> secret_options;
  /// URLs as they were written, by the plain names that stand for them in `path`.
  std::map<std::string, std::string> urls;
};

/// Sets `step.storage`, and takes what may be secret out of the URLs in its `path`. So neither a message, nor
/// a column of file names, nor a state can have it. Throws a mistake or Problems.
void read_storage(Usage& step, const Catalog& catalog, const Substitution& substitution, Secrets& secrets);

}  // namespace weir::core
