#include "sqlite/block.hpp"

namespace weir::sqlite {

Block Block::fetch(Statement& query, const std::vector<bool>& wanted, std::size_t max_rows, bool& ended) {
  constexpr std::size_t enough_bytes = std::size_t{384} << 10;
  const int width = query.columns();
  Block block;
  while (block.rows() < max_rows && block.records.size() < enough_bytes) {
    ended = !query.step();
    if (ended) break;
    block.starts.push_back(block.records.size());
    for (int column = 0; column < width; ++column) {
      const Value value = wanted[column] ? query.value(column) : Value();
      char* end = block.records.room(value.packed_size());
      pack(end, value);
      block.records.set_end(end);
    }
  }
  return block;
}

void Spool::push(const Block& block) {
  if (block.rows() == 0) return;
  if (!file_) file_ = services_.scratch();
  file_->write({reinterpret_cast<const char*>(block.starts.data()), block.rows() * sizeof(std::size_t)});
  file_->write(block.records.view());
  entries_.push_back({block.rows(), block.records.size()});
}

Block Spool::pop() {
  const auto [rows, bytes] = entries_.front();
  entries_.pop_front();
  Block block{Buffer(bytes), std::vector<std::size_t>(rows)};
  const auto read = [&](char* into, std::size_t count) {
    file_->read_at(std::exchange(read_, read_ + count), into, count);
  };
  read(reinterpret_cast<char*>(block.starts.data()), rows * sizeof(std::size_t));
  read(block.records.data(), bytes);
  return block;
}

}  // namespace weir::sqlite
