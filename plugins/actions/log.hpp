// The action `log`.
#pragma once

#include <weir/action.hpp>
#include <weir/description.hpp>

namespace weir::actions {

class Log final : public Action {
 public:
  static Description describe() {
    return Description("log",
                       "Shows a message.\n"
                       "It is a note: it goes to standard error with secrets masked, and --quiet hides it.")
        .option<std::string>("message", "What to say.")
        .example(R"({"message": "loading the orders"})");
  }

  Log(const Options& options, Services services)
      : message_(options.get<std::string>("message")), services_(services) {}

  void run() override { services_.note(message_); }

 private:
  std::string message_;
  Services services_;
};

}  // namespace weir::actions
