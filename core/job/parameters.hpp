// The job's parameters, and what ${...} stands for.
#pragma once

#include <map>
#include <weir/setting.hpp>

#include "messages/secrets.hpp"

namespace weir::core {

/// The values of the `declared` parameters: those `given`, else the defaults. Throws Problems.
Setting read_parameters(const Setting* declared, const std::map<std::string, Setting>& given,
                        Secrets& secrets);

/// Replaces ${...} in the strings of a job file, once.
class Substitution {
 public:
  /// `extra` has the names that only some actions know, such as "error".
  Substitution(const Setting& params, Secrets& secrets, std::map<std::string, std::string> extra = {})
      : params_(params), secrets_(secrets), extra_(std::move(extra)) {}

  enum class Mode : std::uint8_t {
    Option,  // A string that is only ${name} is read by the option's type.
    Secret,  // The same, and the result and each part of it are masked from then on.
    Data,    // A string that is only ${name} becomes the parameter's value, of its own type.
    Code,    // ${...} is a mistake.
  };

  /// Throws Problems.
  Setting apply(Setting value, Mode mode = Mode::Option) const;

 private:
  void expand(Setting& value, Mode mode) const;
  Setting look_up(const std::string& name, Place place, Mode mode) const;

  const Setting& params_;
  Secrets& secrets_;
  std::map<std::string, std::string> extra_;
};

}  // namespace weir::core
