// How a function is declared and called. The declarations are in functions/, as constant tables: loading the
// library does no work for them, and a signature is only read when its function is used.
#pragma once

#include "expressions/node.hpp"

namespace weir::expressions {

/// The most bytes that a function may make one value grow to.
inline constexpr std::size_t max_value_bytes = std::size_t{256} << 20;
/// Throws a bad row if a value would be larger than that.
void check_value_size(std::size_t bytes);

/// A call's arguments in one row. Unless the call takes nulls, none is null.
class Arguments {
 public:
  std::size_t size() const { return columns_.size(); }
  const Column& column(std::size_t i) const { return columns_[i]; }
  /// Where column(i) holds the argument.
  std::size_t row(std::size_t i) const { return row_in(columns_[i], row_); }
  Kind kind(std::size_t i) const { return columns_[i].kind(); }
  bool is_null(std::size_t i) const { return columns_[i].is_null(row(i)); }

  template <class T>
  typename T::Value get(std::size_t i) const {
    return columns_[i].get<T>(row(i));
  }
  std::string_view text(std::size_t i) const { return get<Text>(i); }
  /// The same for an optional argument.
  template <class T>
  typename T::Value get(std::size_t i, typename T::Value absent) const {
    return i < size() ? get<T>(i) : absent;
  }
  /// The rows of column(i).elements() that make up a list.
  Range list(std::size_t i) const { return columns_[i].range(row(i)); }

  /// A T made from these texts, such as a compiled pattern, and kept until they change. A function keeps one.
  template <class T>
  T& compiled(std::string_view source, std::string_view options = {}) {
    if (!compiled_ || source != source_ || options != options_) {
      if constexpr (std::is_constructible_v<T, std::string_view, std::string_view>) {
        compiled_ = std::make_shared<T>(source, options);
      } else {
        compiled_ = std::make_shared<T>(source);
      }
      source_ = source;
      options_ = options;
    }
    return *static_cast<T*>(compiled_.get());
  }

 private:
  friend class CallNode;

  std::vector<Column> columns_;
  std::size_t row_ = 0;
  std::shared_ptr<void> compiled_;
  std::string source_;
  std::string options_;
};

/// Appends the result for one row, or throws a bad row. Appending nothing gives a null.
using Kernel = void (*)(Arguments& in, Builder& out);

/// A node that runs `kernel` for each row in which no argument is null.
NodePtr row_by_row(Kernel kernel, Type result, Nodes args);

/// A call being checked. Its arguments fit the signature already.
struct Call {
  std::string_view name;
  Nodes args;
  Type result;
  std::int64_t now = 0;
  bool takes_nulls = false;  // If not, a null argument gives null.
  NodePtr instead;           // If set, this is evaluated, and there need be no kernel.

  /// An argument's value, if it is there, constant and not null.
  template <class T>
  std::optional<typename T::Value> known(std::size_t i) const {
    if (i >= args.size() || !args[i]->constant() || is_null_constant(args[i])) return std::nullopt;
    return args[i]->constant()->template get<T>(0);
  }
};

struct Function {
  /// `name|alias(required: kinds, optional?: kinds, one_or_more...: kinds) -> result`.
  ///
  /// Kinds are joined by `|`; `number`, `time` and `any` are groups of them. Any number is taken for a
  /// `float`, and any value for `json`. A result that is not a type is the first argument's, unless `prepare`
  /// sets it. Exact text is a `number` or a `time` where it stands for one, and reaches the kernel as text.
  std::string_view signature;
  std::string_view help;
  std::string_view example;
  std::string_view example_value;  // As JSON.
  Kernel kernel;
  /// Optional. An error that it throws is a mistake in the job.
  void (*prepare)(Call& call) = nullptr;
};

/// A `prepare` that finds a bad constant pattern, path or unit before the first row.
template <class T, std::size_t index>
void check_constant(Call& call) {
  const auto source = call.known<Text>(index);
  if (!source) return;
  [[maybe_unused]] const T compiled(*source);
}

struct Family {
  std::string_view title;
  std::span<const Function> functions;
};

/// Every function, in the order of the reference page.
std::span<const Family* const> families();

/// `name` is in lower case. Throws a mistake that suggests the nearest.
const Function& find_function(std::string_view name);
bool is_aggregate(std::string_view name);
void check_argument_count(const Function& function, std::size_t count);

/// Whether a call with only constants for arguments is computed before the first row.
enum class Folding : std::uint8_t { On, Off };

NodePtr call(std::string_view name, Nodes args, std::int64_t now = 0, Folding folding = Folding::On);

}  // namespace weir::expressions
