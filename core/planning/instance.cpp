#include "planning/instance.hpp"

#include "files/encoding.hpp"

namespace weir::core {

Instance::Instance(StepServices& services, Voice voice_)
    : voice(voice_), services_(services), component_(services.usage.load()) {
  weir_host& settings = host_settings();
  settings.params = services.session.params->get();
  settings.threads = services.session.threads;
  settings.chunk_rows = services.chunk_rows;
  settings.memory =
      services.session.context.memory / std::max<std::size_t>(services.session.spilling_steps, 1);
  // An unknown encoding is a mistake in the job, to be found now.
  if (const auto& encoding = services.files.input.encoding) decoder_for(*encoding);
  const InStep in_step(services.crash_name);
  detail::call(component_.create, &component_, c_host(), services.options->get(), &self_);
}

void Instance::log(std::uint32_t level, std::string_view message) {
  log_about(level, failure(std::string(message)));
}

void Instance::log_about(std::uint32_t level, const Error& note) {
  if (voice == Voice::Muted) return;
  Message message{.text = note.message,
                  .step = services_.usage.id,
                  .file = note.file,
                  .line = note.line,
                  .column = note.column};
  services_.session.log(level == WEIR_LOG_NOTE ? Level::Note : Level::Warning, std::move(message));
}

void Instance::progress(std::uint64_t done, std::uint64_t total) {
  if (total == 0) return;
  services_.session.stated_fraction = static_cast<double>(done) / static_cast<double>(total);
}

void* Instance::borrow(std::string_view type, std::string_view name) noexcept {
  for (const auto& [key, object] : services_.session.context.resources) {
    const auto& [lent_type, lent_name] = key;
    if (lent_type == type && lent_name == name) return object;
  }
  return nullptr;
}

void* Instance::share(const char* type, const char* identity, MakeResource make) {
  return services_.session.share(type, identity, make);
}

}  // namespace weir::core
