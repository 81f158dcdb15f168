#include "storage/bucket/checkpointer.h"

#include <algorithm>

#include "base/common/clock.h"

namespace bennu {

void Checkpointer::noteEntry(std::size_t bytes) {
  if (entries_++ == 0) firstEntryAt_ = Clock::now();
  bytes_ += bytes;
}

// An opening reads the entries that follow the last checkpoint, so there must be few of them.
Checkpointer::Clock::time_point Checkpointer::dueAt() const {
  constexpr std::size_t maxEntries = 500;
  constexpr std::size_t maxBytes = std::size_t{32} << 20;
  if (entries_ == 0) return Clock::time_point::max();
  if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return Clock::now() + std::chrono::milliseconds(100);
  return entries_ >= maxEntries || bytes_ >= maxBytes ? firstEntryAt_
                                                      : firstEntryAt_ + collector_.interval();
}

void Checkpointer::start(Checkpoint checkpoint) {
  wait();
  entries_ = bytes_ = 0;
  saving_ = directory_.requests().submit(
      [this, saved = std::move(checkpoint)]() mutable { save(std::move(saved)); });
}

void Checkpointer::wait() const {
  if (saving_.valid()) saving_.wait();
}

// Each part of a long log is stored once, however many checkpoints have the log.
void Checkpointer::save(Checkpoint checkpoint) try {
  constexpr std::size_t minPieceBytes = std::size_t{256} << 10;
  constexpr std::size_t maxPieceBytes = std::size_t{8} << 20;
  JournalState& state = checkpoint.state;
  std::erase_if(savedLogs_, [&](const auto& log) { return !state.files.contains(log.first); });
  for (auto& [name, file] : state.files) {
    if (file.bytes.size() < minPieceBytes) continue;
    std::vector<Blob>& pieces = savedLogs_[name];
    for (const Blob& piece : pieces) file.bytes.RemovePrefix(piece.size);
    while (file.bytes.size() >= minPieceBytes) {
      pieces.push_back(directory_.putLogPiece(state.position,
                                              std::string(file.bytes.Subcord(0, maxPieceBytes))));
      file.bytes.RemovePrefix(pieces.back().size);
    }
  }
  checkpoint.savedLogs = savedLogs_;
  const std::int64_t time = std::max(wallClockMillis(), state.time);
  directory_.putCheckpoint(checkpoint, time);
  collector_.noteCheckpoint(time);
} catch (const std::exception& error) {
  failures_.report("Saving a checkpoint in the bucket", error);
}

}  // namespace bennu
