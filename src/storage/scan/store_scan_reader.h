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

// Reads a scan's morsels in batches. One thread at a time may use a reader, and it can be reused
// across executions.
class StoreScanReader {
 public:
  // `scan` must outlive the reader.
  explicit StoreScanReader(const StoreScan& scan);

  // Returns the morsel for StoreScan::nextMorsel() to fill in before each call to start().
  [[nodiscard]] Morsel& morsel() { return morsel_; }
  void start(const Cancellation& cancellation);
  // Reads the morsel's next batch, or returns false if there are no more rows. `maxRows` limits
  // only the rows that are read through a cursor. Segments and row groups may produce an empty
  // batch.
  bool read(Batch& batch, std::size_t maxRows);
  // Releases the cursors and readers of the current execution.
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
  std::span<const std::string_view> keysLeft_;
  std::string scratch_;
  std::vector<std::unique_ptr<SkipCursor>> cursors_;
  // A heap of the cursors that have rows left. Between reads, the top cursor is on a row that has
  // already been returned.
  std::vector<SkipCursor*> active_;
};

}  // namespace bennu
