#include "blocks/blocks.hpp"

#include "blocks/cutter.hpp"
#include "blocks/file_part.hpp"
#include "blocks/scan.hpp"
#include "blocks/split_that.hpp"
#include "chunks/dealing.hpp"

namespace weir {
namespace {

/// Up to this many files stay open between the passes, and so can't be swapped for others meanwhile.
constexpr std::size_t files_kept_open = 8;

/// How far a file has been read.
struct Progress {
  std::vector<BlockPlace> places;
  std::shared_ptr<File> holder;    // What `places` lie in: the file or the scratch copy. Null once closed.
  std::unique_ptr<Cutter> cutter;  // Null before the file is reached, and once it has ended.
  bool ended = false;

  std::uint64_t converted_bytes = 0;  // Those that a plan has seen, and kept no copy of.
};

/// Above this size, a file is cut into blocks for the shards. That takes a pass over it, so none is if the
/// whole files, dealt out in order, come near enough to equal shares.
std::uint64_t largest_whole_file(const std::vector<InputFile>& files, std::size_t shards) {
  constexpr double tolerance = 1.25;
  double total = 0;
  for (const auto& file : files) total += static_cast<double>(file.length.value_or(0));
  const double share = std::max(total, 1.0) / static_cast<double>(shards);

  std::vector<double> loads(shards);
  Dealer dealer(total, shards);
  for (const auto& file : files) {
    const auto size = static_cast<double>(file.length.value_or(0));
    loads[dealer.shard_of_next(size)] += size;
  }
  // An eighth of a share can't unbalance the shards by much.
  return std::ranges::max(loads) <= tolerance * share ? UINT64_MAX : static_cast<std::uint64_t>(share / 8);
}

using Parse = std::function<void(const Block&, SourceOutput&)>;

}  // namespace

struct Blocks::State {
  Services services;
  std::vector<InputFile> files;
  std::function<std::unique_ptr<Framer>(std::size_t)> make_framer;
  Parse parse;
  std::size_t block_bytes;

  BufferPool pool;
  std::vector<Progress> progress = std::vector<Progress>(files.size());

  std::mutex scratch_mutex;
  std::shared_ptr<File> scratch;
  std::uint64_t scratch_size = 0;

  bool is_planning = false;
  std::size_t next_file = 0;  // Of the second pass.
  std::size_t next_place = 0;

  std::shared_ptr<File> open(std::size_t file) const {
    return std::make_shared<File>(services.open(files[file].path));
  }

  Cutter& cutter(std::size_t file) {
    auto& cutter = progress[file].cutter;
    if (!cutter) {
      auto framer = make_framer(file);
      cutter = std::make_unique<Cutter>(
          services, Cutter::Input{file, files[file].path, open(file), files[file].first_line},
          std::move(framer), pool, block_bytes);
    }
    return *cutter;
  }

  void close(std::size_t file) {
    Progress& at = progress[file];
    if (at.holder == at.cutter->file() && files.size() > files_kept_open) at.holder.reset();
    at.cutter.reset();
    at.ended = true;
  }

  void remember(const CutBlock& made) {
    const Block& block = made.block;
    Progress& at = progress[block.file];
    BlockPlace place{block.number, made.offset, block.bytes.size(), block.line, block.context};
    if (at.cutter->file()->can_seek()) {
      at.holder = at.cutter->file();
    } else if (is_planning) {
      at.converted_bytes += place.size;
    } else {
      const std::lock_guard lock(scratch_mutex);
      if (!scratch) scratch = std::make_shared<File>(services.scratch());
      scratch->write(block.bytes);
      place.offset = scratch_size;
      scratch_size += place.size;
      at.holder = scratch;
    }
    at.places.push_back(place);
  }

  /// Gives false if the file can be read only from its start.
  bool cut_to_end(std::size_t file) {
    if (progress[file].ended) return progress[file].converted_bytes == 0;
    if (!cutter(file).file()->can_seek()) return false;
    while (auto made = cutter(file).next(std::nullopt, Cutter::WhenIdle::Wait)) {
      remember(*made);
      pool.give_back(std::move(made->storage));
    }
    return true;
  }

  /// Adds a part for each of the file's blocks, or one for all of it. A file of up to `small` bytes isn't
  /// worth a pass just to cut it.
  void add_parts(std::size_t file, std::uint64_t small, const PlanOutput& plan) {
    const Progress& at = progress[file];
    const std::uint64_t length = files[file].length.value_or(0);
    const bool wants_blocks = at.ended || length > small;
    if (wants_blocks && cut_to_end(file)) {
      for (const BlockPlace& place : at.places) plan.add_part(pack_part({file, place}), place.size);
    } else {
      plan.add_part(pack_part({file}), at.ended ? at.converted_bytes : length);
    }
  }

  /// Leaves the second pass nothing to read but the parts of `share`.
  void keep_to(const Share& share) {
    for (auto& at : progress) at.ended = true;
    for (const std::string_view bytes : share.parts) {
      const FilePart part = unpack_part(bytes, files.size());
      Progress& at = progress[part.file];
      if (part.block) {
        at.places.push_back(*part.block);
      } else {
        at.ended = false;  // The second pass cuts it from its start.
      }
    }
  }

  std::unique_ptr<Split> read_again(std::size_t file, BlockPlace place) {
    Progress& at = progress[file];
    if (!at.holder) at.holder = open(file);
    if (!at.holder->can_seek()) throw failure("the file changed while it was read").in_file(files[file].path);
    // The block comes into memory on the thread that will parse it.
    return split_that([this, holder = at.holder, file, place](SourceOutput& out) mutable {
      Buffer storage = pool.take();
      storage.resize(place.size);
      holder->read_at(place.offset, storage.data(), place.size);
      holder.reset();
      std::memset(storage.data() + place.size, 0, Buffer::padding);
      parse({file, place.number, place.line, storage.view(), place.context}, out);
      pool.give_back(std::move(storage));
    });
  }

  /// The file's next block in the second pass, or null at its end.
  std::unique_ptr<Split> next_split_of(std::size_t file) {
    const Progress& at = progress[file];
    if (next_place < at.places.size()) return read_again(file, at.places[next_place++]);
    if (at.ended) return nullptr;
    auto made = cutter(file).next(std::nullopt, Cutter::WhenIdle::Wait);
    if (!made) return nullptr;
    return split_that([this, cut = std::move(*made)](SourceOutput& out) mutable {
      parse(cut.block, out);
      pool.give_back(std::move(cut.storage));
    });
  }
};

Blocks::Blocks(Services services, std::vector<InputFile> files,
               std::function<std::unique_ptr<Framer>(std::size_t)> make_framer, Parse parse,
               std::size_t block_bytes)
    : state_(std::make_unique<State>(services, std::move(files), std::move(make_framer), std::move(parse),
                                     block_bytes)) {}

Blocks::~Blocks() = default;

void Blocks::take_part(const SourceSetup& setup) {
  state_->is_planning = setup.plan() != nullptr;
  if (const Share* share = setup.share()) state_->keep_to(*share);
}

void Blocks::add_parts(const PlanOutput& plan) {
  State& state = *state_;
  const std::uint64_t small = largest_whole_file(state.files, plan.shards());
  for (std::size_t file = 0; file < state.files.size(); ++file) {
    state.add_parts(file, small, plan);
    state.progress[file] = {.ended = true};
  }
}

void Blocks::scan(std::optional<std::uint64_t> sample,
                  const std::function<void(std::size_t worker, const Block&)>& visit) {
  State& state = *state_;
  const bool has_pipe =
      std::any_of(state.files.begin(), state.files.end(), [](const InputFile& file) { return !file.length; });
  Scan({.files = state.files.size(),
        .threads = state.services.threads(),
        .sample = sample,
        .in_order = sample || has_pipe,
        .cutter = [&](std::size_t file) -> Cutter& { return state.cutter(file); },
        .close = [&](std::size_t file) { state.close(file); },
        .remember = [&](const CutBlock& made) { state.remember(made); },
        .visit =
            [&](std::size_t worker, CutBlock made) {
              visit(worker, made.block);
              state.pool.give_back(std::move(made.storage));
            }})
      .run();
}

bool Blocks::scanned_all() const {
  return std::all_of(state_->progress.begin(), state_->progress.end(),
                     [](const auto& at) { return at.ended; });
}

std::unique_ptr<Split> Blocks::next_split() {
  State& state = *state_;
  while (state.next_file < state.files.size()) {
    if (auto split = state.next_split_of(state.next_file)) return split;
    state.progress[state.next_file] = {.ended = true};
    ++state.next_file;
    state.next_place = 0;
  }
  return nullptr;
}

}  // namespace weir
