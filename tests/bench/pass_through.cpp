// A transform that does nothing, so that its time is that of the row API and the plugin boundary.
#include <weir/plugin.hpp>

class PassThrough final : public weir::RowTransform {
 public:
  static weir::Description describe() {
    return weir::Description("pass_through", "Emits each row as it is.").example("{}").stateless();
  }

  PassThrough(const weir::Options& /*options*/, weir::Setup& /*setup*/) {}

  void process(weir::Row row, weir::Emitter& out) override { out.emit(row); }
};

WEIR_PLUGIN("pass_through", "1.0.0", PassThrough)
