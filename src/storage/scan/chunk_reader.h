// Reads a sealed chunk as batches: its segments, less the keys in its patch, plus the patch.
#pragma once

#include <optional>
#include <vector>

#include "storage/codec/row_decoder.h"
#include "storage/columnar/chunk_columns.h"
#include "storage/scan/chunk_patch.h"
#include "storage/scan/store_scan.h"

namespace bennu {

// For one thread, and one run of a scan.
class ChunkReader {
 public:
  // `decoder` is for the scan's columns. Both must outlive the reader.
  ChunkReader(const StoreScan& scan, RowDecoder& decoder);

  // Fetches all that the unit needs. False if the chunk is damaged, and its rows must be read
  // instead. `morsel` must stay as it is during the reading.
  bool start(const Morsel& morsel);
  // False at the end. A batch may be empty.
  bool read(Batch& batch);

 private:
  struct CodeFilter {
    Segment* segment;
    IntegerRange codes;
  };

  void prepare();
  [[nodiscard]] Segment& openOutput(ColumnId column);
  [[nodiscard]] bool mayAnyRowPass();
  void addCodeFilter(const ValueFilter& filter);
  void refreshTopNFilter();
  [[nodiscard]] Selection selectRows(std::size_t block);
  [[nodiscard]] Selection dropPatched(std::size_t block, Selection rows);
  [[nodiscard]] Selection testKeys(std::size_t block, Selection rows);
  void readColumns(std::size_t block, std::span<const RowIndex> rows, Batch& batch);
  bool readUnordered(Batch& batch);
  bool readOrdered(Batch& batch);
  void readMerged(Batch& batch);
  [[nodiscard]] bool isForward() const { return scan_.options().direction == Direction::Forward; }

  const StoreScan& scan_;
  const ScanShape& shape_;
  RowDecoder& decoder_;
  ChunkColumns columns_;
  ChunkPatch patch_;
  std::unique_ptr<Evaluator> keyTest_;

  const Morsel* morsel_ = nullptr;
  bool readsSegments_ = false;
  std::vector<Segment*> outputs_;
  std::map<ColumnId, Segment> placeholders_;
  std::vector<CodeFilter> codeFilters_;
  std::size_t fixedCodeFilters_ = 0;  // Those after them come from the running filter.
  std::optional<ValueFilter> topNFilter_;
  std::uint64_t topNVersion_ = 0;

  // What is left: whole blocks, and the rows of the block that is being merged with its patch.
  std::size_t blocksLeft_ = 0;
  std::size_t block_ = 0;
  Selection rowsLeft_;
  std::span<const ChunkPatch::Row> patchLeft_;

  std::vector<RowIndex> selected_;
  std::vector<RowIndex> taken_;
  std::vector<RowIndex> segmentPositions_;
  std::vector<RowIndex> patchPositions_;
  Batch part_;
  std::vector<VectorBuffer> merged_;
};

}  // namespace bennu
