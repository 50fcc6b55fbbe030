#include "sharding/plan_folder.hpp"

#include <fmt/core.h>

#include "files/local/folders.hpp"

namespace weir::core {
namespace {

constexpr const char* manifest_file = "plan.json";
constexpr const char* job_file = "job.json";

std::string read_whole(const fs::path& path) {
  const Descriptor file = Descriptor::open(path);
  std::string text(static_cast<std::size_t>(file.facts().size), '\0');
  if (!text.empty()) file.read_at(0, text.data(), text.size());
  return text;
}

void write_whole(const fs::path& path, std::string_view text) {
  Draft draft(path);
  draft.write(text);
  draft.publish();
}

}  // namespace

PlanFolder::PlanFolder(std::string name) : name_(std::move(name)) {
  const fs::path shown(name_);
  if (name_.empty() || !file_facts(shown / manifest_file)) {
    throw mistake("there is no plan in " + quote(name_))
        .with_hint("`weir plan` makes one, in a folder that every machine can reach");
  }
  path_ = fs::absolute(shown);
  try {
    manifest_ = Manifest::parse(read_whole(shown / manifest_file));
  } catch (Error& error) {
    throw std::move(error).in_file((shown / manifest_file).string());
  }
  job_ = Job::parse(read_whole(shown / job_file), manifest_.job_name);
  if (checksum(job_.contents().text) != manifest_.job_checksum) {
    throw failure("the job has changed since the plan was made")
        .in_file((shown / job_file).string())
        .with_hint("make a new plan");
  }
}

PlanFolder::PlanFolder(std::string name, Manifest manifest, const Job& job)
    : name_(std::move(name)), path_(fs::absolute(name_)), manifest_(std::move(manifest)), job_(job) {}

void PlanFolder::check_unused(const std::string& name) {
  const auto facts = file_facts(name);
  std::error_code unreadable;
  if (!facts || (facts->is_folder && fs::is_empty(name, unreadable))) return;
  const bool has_plan = facts->is_folder && file_facts(fs::path(name) / manifest_file);
  throw mistake(quote(name) + (has_plan ? " holds a plan already" : " is not an empty folder"))
      .with_hint(has_plan ? "go on with `weir shard` and `weir commit`, or give --dir a new folder"
                          : "give --dir a new folder");
}

void PlanFolder::create(const std::function<void()>& write_inputs) const {
  check_unused(name_);
  Disk disk;
  NewFolders made(disk);
  made.make(path_);
  // Of two plans for one folder, only one gets past this.
  if (!fs::create_directory(staged())) throw mistake("another plan is being written in " + quote(name_));
  try {
    write_whole(lock(), "");
    write_whole(path_ / job_file, job_.contents().text);
    write_inputs();
    write_whole(path_ / manifest_file, manifest_.to_json());
  } catch (...) {
    std::error_code ignored;
    for (const auto& each : {path_ / manifest_file, inputs().path, path_ / job_file, lock(), staged()})
      fs::remove(each, ignored);
    throw;
  }
}

FramePath PlanFolder::frames(const std::string& file) const {
  return {path_ / file, manifest_.id + "/" + file,
          failure("it is damaged, or belongs to another plan").in_file((fs::path(name_) / file).string())};
}

FramePath PlanFolder::shard(std::size_t index) const {
  FramePath where = frames(fmt::format("staged/shard-{}", index));
  where.damaged.message = fmt::format("shard {} is damaged, or belongs to another plan", index);
  where.damaged.hint = fmt::format("`weir shard {} {}` stages it again", name_, index);
  return where;
}

}  // namespace weir::core
