// Fills an empty full-text or inverted index.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/common/external_sort.h"
#include "storage/table/store_loader.h"

namespace bennu {

// Inverts documents in memory, and writes them to a sort as blocks of postings.
class PostingBuffer {
 public:
  // `out` and `budget` must outlive the buffer.
  PostingBuffer(ExternalSort::Writer& out, MemoryBudget& budget, std::size_t maxBytes)
      : out_(out), memory_(budget), maxBytes_(maxBytes) {}

  // Until the next flush, row keys must ascend, and no other buffer may get a row between them.
  void add(std::string_view rowKey, std::string_view document);
  void flush();

 private:
  struct Row {
    std::string_view key;
    std::uint32_t length = 0;
  };
  // For each posting, the step from the row before it, the frequency, and the positions with their
  // size.
  struct List {
    std::string bytes;
    std::size_t lastRow = 0;
  };
  using Lists = absl::flat_hash_map<std::string, List>;

  ExternalSort::Writer& out_;
  MemoryReservation memory_;
  std::size_t maxBytes_;
  std::size_t bytes_ = 0;
  Arena keys_;
  std::vector<Row> rows_;
  Lists lists_;
};

// Gives `loader` full blocks and their totals. `sorted` has either blocks or changes.
void loadPostings(StoreLoader& loader, Store& store, ExternalSort& sorted, WorkerPool& pool);

}  // namespace bennu
