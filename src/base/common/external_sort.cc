#include "base/common/external_sort.h"

#include <algorithm>

#include "base/common/bytes.h"

namespace bennu {
namespace {

constexpr std::size_t blockBytes = std::size_t{64} << 10;
constexpr std::size_t longestIndexKey = 128;
constexpr std::size_t blocksInSmallestPart = 64;

}  // namespace

// A sorted sequence of records, divided into blocks. Each record is a length-prefixed key followed
// by a length-prefixed value.
struct ExternalSort::Run {
  struct Block {
    std::string firstKey;  // The block's fence key, truncated to longestIndexKey bytes.
    std::uint64_t offset = 0;
    std::size_t size = 0;
  };

  // The file that holds the blocks, or null if they are in `bytes`.
  std::shared_ptr<SpillFile> file;
  std::string bytes;
  std::vector<Block> blocks;
};

class ExternalSort::RunBuilder {
 public:
  RunBuilder(std::shared_ptr<SpillFile> file, const Cancellation& cancellation)
      : run_{std::move(file)}, cancellation_(cancellation) {}

  void add(std::string_view key, std::string_view value) {
    if (block_.empty()) run_.blocks.push_back({std::string(key.substr(0, longestIndexKey))});
    appendSized(block_, key);
    appendSized(block_, value);
    if (block_.size() >= blockBytes) endBlock();
  }

  Run finish() {
    if (!block_.empty()) endBlock();
    return std::move(run_);
  }

 private:
  void endBlock() {
    cancellation_.check();
    run_.blocks.back().size = block_.size();
    run_.blocks.back().offset = run_.file ? run_.file->append(block_) : run_.bytes.size();
    if (!run_.file) run_.bytes += block_;
    block_.clear();
  }

  Run run_;
  const Cancellation& cancellation_;
  std::string block_;
};

class ExternalSort::RunCursor {
 public:
  RunCursor(const Run& run, const Cancellation& cancellation)
      : run_(&run), cancellation_(&cancellation) {}

  bool seek(std::string_view low) {
    const auto after = std::ranges::lower_bound(run_->blocks, low.substr(0, longestIndexKey), {},
                                                &Run::Block::firstKey);
    nextBlock_ = std::max<std::ptrdiff_t>(after - run_->blocks.begin() - 1, 0);
    while (step()) {
      if (key >= low) return true;
    }
    return false;
  }

  bool step() {
    if (rest_.empty()) {
      if (nextBlock_ == run_->blocks.size()) return false;
      cancellation_->check();
      const Run::Block& block = run_->blocks[nextBlock_++];
      if (run_->file) run_->file->read(block.offset, block.size, buffer_);
      rest_ = run_->file ? buffer_ : std::string_view(run_->bytes).substr(block.offset, block.size);
    }
    key = takeSized(rest_);
    value = takeSized(rest_);
    return true;
  }

  // Orders cursors by key. On a tie the earlier run comes first, which keeps the sort stable.
  [[nodiscard]] bool comesBefore(const RunCursor& other) const {
    const int order = key.compare(other.key);
    return order != 0 ? order < 0 : run_ < other.run_;
  }

  std::string_view key;
  std::string_view value;

 private:
  const Run* run_;
  const Cancellation* cancellation_;
  std::size_t nextBlock_ = 0;
  std::string buffer_;
  std::string_view rest_;
};

ExternalSort::Writer::Writer(ExternalSort& sort, std::size_t maxBytes)
    : sort_(sort), maxBytes_(maxBytes), memory_(sort.resources_.budget) {}

void ExternalSort::Writer::add(std::string_view key, std::string_view value) {
  if (buffer_.size() == 0) buffer_.reserve(maxBytes_);
  buffer_.add(key, value);
  const std::size_t needed = buffer_.bytesNeeded();
  if (needed <= reserved_) return;
  if (needed < maxBytes_ && memory_.tryResize(needed)) {
    reserved_ = needed;
  } else {
    writeRun(/*staysInMemory=*/false);
  }
}

// A small input stays in memory, so that a small sort never touches the disk.
void ExternalSort::Writer::finish() {
  writeRun(/*staysInMemory=*/buffer_.bytesNeeded() < maxBytes_ / 4);
  buffer_ = SortBuffer();
  memory_.release();
  reserved_ = 0;
}

void ExternalSort::Writer::writeRun(bool staysInMemory) {
  constexpr std::size_t prefetchDistance = 12;
  if (buffer_.size() == 0) return;
  const Resources& resources = sort_.resources_;
  if (!file_ && !staysInMemory) file_ = std::make_shared<SpillFile>(resources.spillDirectory);
  buffer_.sort();
  RunBuilder builder(file_, resources.cancellation);
  for (std::size_t i = 0; i < buffer_.size(); ++i) {
    buffer_.prefetch(i + prefetchDistance);
    builder.add(buffer_.key(i), buffer_.value(i));
  }
  buffer_.clear();
  Run run = builder.finish();
  const std::scoped_lock lock(sort_.mutex_);
  sort_.runs_.push_back(std::move(run));
}

ExternalSort::Reader::Reader(const ExternalSort& sort, Part part)
    : Reader(sort.runs_, std::move(part), sort.resources_.cancellation) {}

ExternalSort::Reader::Reader(std::span<const Run> runs, Part part, const Cancellation& cancellation)
    : part_(std::move(part)) {
  cursors_.reserve(runs.size());
  for (const Run& run : runs) {
    RunCursor& cursor = cursors_.emplace_back(run, cancellation);
    if (cursor.seek(part_.low)) heap_.push_back(&cursor);
  }
  for (std::size_t position = heap_.size() / 2; position-- > 0;) siftDown(position);
}

ExternalSort::Reader::~Reader() = default;

// Restores the heap order below `position`. Updating the top in place takes half the comparisons of
// a pop and a push, and the standard heap functions cannot do it.
void ExternalSort::Reader::siftDown(std::size_t position) {
  for (std::size_t child = 2 * position + 1; child < heap_.size(); child = 2 * position + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1]->comesBefore(*heap_[child])) ++child;
    if (!heap_[child]->comesBefore(*heap_[position])) return;
    std::swap(heap_[child], heap_[position]);
    position = child;
  }
}

bool ExternalSort::Reader::next() {
  if (std::exchange(isStarted_, true) && !heap_.empty()) {
    if (!heap_.front()->step()) {
      heap_.front() = heap_.back();
      heap_.pop_back();
    }
    siftDown(0);
  }
  if (!heap_.empty() && !part_.high.empty() && heap_.front()->key >= part_.high) heap_.clear();
  if (heap_.empty()) return false;
  key_ = heap_.front()->key;
  value_ = heap_.front()->value;
  return true;
}

ExternalSort::ExternalSort(Resources resources) : resources_(std::move(resources)) {}

ExternalSort::~ExternalSort() = default;

// Merges runs until at most `maxRuns` remain. This bounds memory, because each reader holds one
// block of every run.
void ExternalSort::mergeRuns(std::size_t maxRuns) {
  while (runs_.size() > maxRuns) {
    const auto file = std::make_shared<SpillFile>(resources_.spillDirectory);
    std::vector<Run> merged;
    for (std::size_t first = 0; first < runs_.size(); first += maxRuns) {
      const std::size_t count = std::min(maxRuns, runs_.size() - first);
      Reader reader({runs_.data() + first, count}, {}, resources_.cancellation);
      RunBuilder builder(file, resources_.cancellation);
      while (reader.next()) builder.add(reader.key(), reader.value());
      merged.push_back(builder.finish());
    }
    runs_ = std::move(merged);
  }
}

std::vector<ExternalSort::Part> ExternalSort::finish(std::size_t maxParts) {
  constexpr std::size_t minRunsAtOnce = 8;
  mergeRuns(std::max(minRunsAtOnce, resources_.budget.limit() / 8 / maxParts / blockBytes));

  std::vector<std::string_view> samples;
  for (const Run& run : runs_) {
    for (const Run::Block& block : run.blocks) samples.emplace_back(block.firstKey);
  }
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const std::size_t count =
      std::clamp<std::size_t>(samples.size() / blocksInSmallestPart, 1, maxParts);
  std::vector<Part> parts(1);
  for (std::size_t part = 1; part < count; ++part) {
    const std::string cut(samples[part * samples.size() / count]);
    if (cut <= parts.back().low) continue;
    parts.back().high = cut;
    parts.push_back({.low = cut});
  }
  return parts;
}

}  // namespace bennu
