#include <filesystem>
#include <weir/plugin.hpp>

namespace {

// A job names an action in "before", "after" or "on_error".
class MyAction : public weir::Action {
 public:
  static weir::Description describe() {
    return weir::Description("@name@", "Fails unless a folder's disk has room.")
        .option<std::string>("folder", "A folder on that disk.", ".")
        .option<weir::Size>("free", "The room that is needed.")
        .example(R"({"free": "1 KiB"})");  // Add .has_effects() if run() changes or sends anything.
  }

  // Only reads the options: `weir check` may make one, and never run it.
  MyAction(const weir::Options& options, weir::Services services)
      : services_(services),
        folder_(options.get<std::string>("folder")),
        needed_(options.get<weir::Size>("free").bytes) {}

  // What it throws fails the run.
  void run() override {
    const std::uintmax_t free = std::filesystem::space(folder_).available;
    const std::string finding = weir::quote(folder_) + " has " + std::to_string(free) + " bytes free";
    if (free < needed_) throw weir::failure(finding + ", which is too little").in_option("free");
    services_.note(finding);
  }

 private:
  weir::Services services_;
  std::string folder_;
  std::uint64_t needed_;
};

}  // namespace

WEIR_PLUGIN("@name@", "0.1.0", MyAction)
