// Reads a sealed chunk in batches. The result is the rows of its segments, without the keys that
// are in its patch, plus the rows of the patch.
#pragma once

#include <optional>
#include <vector>

#include "storage/codec/row_decoder.h"
#include "storage/columnar/chunk_columns.h"
#include "storage/scan/chunk_patch.h"
#include "storage/scan/early_filters.h"
#include "storage/scan/store_scan.h"

namespace bennu {

// A reader serves one thread during one execution of a scan.
class ChunkReader {
 public:
  // `decoder` must decode the scan's columns. Both arguments must outlive the reader.
  ChunkReader(const StoreScan& scan, RowDecoder& decoder);

  // Fetches everything that the morsel needs. Returns false if the chunk is damaged, in which case
  // the caller must read the rows instead. `morsel` must not change while it is being read.
  bool start(const Morsel& morsel);
  // Reads the next batch, which may be empty. Returns false at the end of the morsel.
  bool read(Batch& batch);

 private:
  // A ValueFilter translated to a range of one segment's codes.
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
  EarlyFilters earlyFilters_;
  std::unique_ptr<Evaluator> keyTest_;

  const Morsel* morsel_ = nullptr;
  bool readsSegments_ = false;
  std::vector<Segment*> outputs_;
  std::map<ColumnId, Segment> placeholders_;
  std::vector<CodeFilter> codeFilters_;
  // The number of leading `codeFilters_` that are fixed. Any others come from the top-N filter.
  std::size_t fixedCodeFilters_ = 0;
  std::optional<ValueFilter> topNFilter_;
  std::uint64_t topNVersion_ = 0;

  // The work that remains: whole blocks, and the rows of the block that is being merged with its
  // patch.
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
