#include "base/common/sorted_file.h"

#include <algorithm>

#include "base/common/bytes.h"
#include "base/common/hash.h"

namespace bennu {
namespace {

constexpr std::size_t sortedBlockBytes = 4096;
constexpr std::size_t sortedWriteBytes = std::size_t{256} << 10;
constexpr std::size_t entriesPerFilterWord = 5;

// Returns the four bits that a key sets in its word of the Bloom filter.
std::uint64_t filterBitsOf(std::uint64_t hash) {
  std::uint64_t bits = 0;
  for (int shift = 40; shift < 64; shift += 6) bits |= std::uint64_t{1} << (hash >> shift & 63);
  return bits;
}

}  // namespace

SortedFile::SortedFile(const std::filesystem::path& directory, std::size_t maxEntries)
    : file_(directory), filter_(maxEntries / entriesPerFilterWord + 1) {}

void SortedFile::add(std::string_view key, std::string_view value) {
  if (blocks_.empty() || blocks_.back().size >= sortedBlockBytes)
    blocks_.push_back({std::string(key), bytes_});
  const std::size_t before = unwritten_.size();
  appendSized(unwritten_, key);
  appendSized(unwritten_, value);
  blocks_.back().size += unwritten_.size() - before;
  bytes_ += unwritten_.size() - before;
  const std::uint64_t hash = hashBytes(key);
  filter_[hash % filter_.size()] |= filterBitsOf(hash);
  ++size_;
  if (unwritten_.size() >= sortedWriteBytes) flush();
}

void SortedFile::flush() {
  file_.append(unwritten_);
  unwritten_.clear();
}

void SortedFile::finish() {
  flush();
  unwritten_.shrink_to_fit();
}

std::size_t SortedFile::blockOf(std::string_view key) const {
  const std::size_t above =
      std::ranges::upper_bound(blocks_, key, {}, &Block::firstKey) - blocks_.begin();
  return std::max<std::size_t>(above, 1) - 1;
}

std::optional<std::string_view> SortedFile::find(std::string_view key, std::string& scratch) const {
  const std::uint64_t hash = hashBytes(key);
  const std::uint64_t bits = filterBitsOf(hash);
  if ((filter_[hash % filter_.size()] & bits) != bits) return std::nullopt;
  const Block& block = blocks_[blockOf(key)];
  file_.read(block.offset, block.size, scratch);
  for (std::string_view rest = scratch; !rest.empty();) {
    const bool isMatch = takeSized(rest) == key;
    const std::string_view value = takeSized(rest);
    if (isMatch) return value;
  }
  return std::nullopt;
}

void SortedFile::Cursor::load(std::size_t block) {
  if (block == block_) return;
  block_ = SIZE_MAX;
  file_->file_.read(file_->blocks_[block].offset, file_->blocks_[block].size, bytes_);
  entries_.clear();
  for (std::string_view rest = bytes_; !rest.empty();) {
    const std::string_view entryKey = takeSized(rest);
    entries_.emplace_back(entryKey, takeSized(rest));
  }
  block_ = block;
}

// Leaves the position at the first entry at or above `bound`, which may be just past its block.
void SortedFile::Cursor::locate(std::string_view bound) {
  load(file_->blockOf(bound));
  const auto isBelowBound = [&](const auto& entry) { return entry.first < bound; };
  position_ = std::ranges::partition_point(entries_, isBelowBound) - entries_.begin();
}

bool SortedFile::Cursor::seek(std::string_view bound) {
  if (file_->blocks_.empty()) return false;
  locate(bound);
  if (position_ < entries_.size()) return true;
  --position_;
  return next();
}

bool SortedFile::Cursor::seekBefore(std::string_view bound) {
  if (file_->blocks_.empty()) return false;
  locate(bound);
  return previous();
}

bool SortedFile::Cursor::next() {
  if (++position_ < entries_.size()) return true;
  if (block_ + 1 == file_->blocks_.size()) return false;
  load(block_ + 1);
  position_ = 0;
  return true;
}

bool SortedFile::Cursor::previous() {
  if (position_ == 0) {
    if (block_ == 0) return false;
    load(block_ - 1);
    position_ = entries_.size();
  }
  --position_;
  return true;
}

}  // namespace bennu
