#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "storage/codec/row_decoder.h"
#include "storage/scan/chunk_reader.h"
#include "storage/scan/row_group_reader.h"
#include "storage/scan/skip_cursor.h"
#include "storage/scan/store_scan.h"

namespace bennu {

// Reads units of a scan as batches, for one thread at a time. It can serve one run after another.
class StoreScanReader {
 public:
  // `scan` must outlive the reader.
  explicit StoreScanReader(const StoreScan& scan);

  // Filled by StoreScan::nextMorsel, before start().
  [[nodiscard]] Morsel& morsel() { return morsel_; }
  void start(const Cancellation& cancellation);
  // Reads up to `maxRows` rows of the unit; false if it had no more. Only rows that are walked
  // heed the limit, and columns may give an empty batch.
  bool read(Batch& batch, std::size_t maxRows);
  // Lets go of the run's cursors.
  void stop();

 private:
  bool startChunk();
  void openCursors();
  void readLookups();
  void readOneBucket(std::size_t maxRows);
  void readMergedBuckets(std::size_t maxRows);
  [[nodiscard]] auto comesLater() const;

  const StoreScan& scan_;
  RowDecoder decoder_;
  std::unique_ptr<ChunkReader> chunkReader_;
  std::unique_ptr<RowGroupReader> groupReader_;
  Morsel morsel_;
  const Cancellation* cancellation_ = nullptr;
  bool isStarted_ = false;
  bool readsChunk_ = false;
  std::string scratch_;
  std::vector<std::unique_ptr<SkipCursor>> cursors_;
  // The cursors that have rows left, as a heap. Between reads, the first has been read already.
  std::vector<SkipCursor*> active_;
};

}  // namespace bennu
