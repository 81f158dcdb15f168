#include "storage/index/entry_sort.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "storage/index/index_entries.h"
#include "storage/index/posting_load.h"
#include "storage/scan/row_cursor.h"

namespace bennu {
namespace {

// Returns the stored keys at which `span` is split into morsels, including both ends.
std::vector<std::string> morselBoundaries(Store& store, const RowLayout& layout,
                                          const KeySpan& span) {
  std::vector<std::string> cuts;
  for (int bucket = 0; bucket < bucketCount(layout); ++bucket)
    cuts.push_back(keyPrefix(layout, bucket));
  const std::shared_ptr<const Guideposts> guideposts = store.guideposts();
  for (std::size_t i = 0; i < guideposts->size(); ++i) cuts.emplace_back(guideposts->key(i));
  const ChunkListPtr chunks = store.chunks().forScan();
  for (const ChunkPtr& chunk : chunks->sealed) cuts.push_back(chunk->span.low);
  std::erase_if(cuts, [&](const std::string& cut) { return !span.contains(cut); });
  cuts.push_back(span.high);
  std::ranges::sort(cuts);
  return cuts;
}

// Cuts a morsel at the end of its range partition, or returns nothing if the range has been
// dropped. The store keeps the rows of a dropped range until the transaction that has dropped it
// commits.
std::optional<KeySpan> withinBucket(const RowLayout& layout, KeySpan span) {
  if (!layout.ranges) return span;
  // A cut may be a bound, which leaves out its trailing zero bytes.
  const RangeId range = rangeIdOf(span.low + std::string(keyPrefixSize(layout), '\0'));
  if (!layout.ranges->find(range)) return std::nullopt;
  span.high = std::min(span.high, spanOfRange(range).high);
  return span;
}

// Copies the next batch of rows into `rows`. Returns whether the cursor has more rows.
bool readBatch(RowCursor& cursor, Arena& bytes, std::vector<RowImage>& rows) {
  constexpr std::size_t maxRows = 512;
  constexpr std::size_t maxBytes = std::size_t{1} << 20;
  bytes.clear();
  rows.clear();
  while (rows.size() < maxRows && bytes.bytesHeld() < maxBytes) {
    rows.push_back({bytes.copy(cursor.key()), bytes.copy(cursor.value())});
    if (!cursor.step()) return false;
  }
  return true;
}

}  // namespace

void sortEntries(const CatalogVersion& version, const Snapshot& snapshot, const Table& table,
                 const Index& index, ExternalSort& sort, WorkerPool& pool, MemoryBudget& budget,
                 const std::function<void(std::size_t rows)>& report,
                 const EntrySortOptions& order) {
  Store& store = version.store(table.layout);
  const std::vector<std::string> cuts = morselBoundaries(store, table.layout, order.rows);
  const std::size_t morsels = cuts.size() - 1;
  const std::size_t bytesForEach = std::clamp(budget.limit() / 4 / pool.parallelism(),
                                              std::size_t{128} << 10, std::size_t{64} << 20);
  const bool makesBlocks = index.hasPostings() && !order.areRemovals;
  // The postings of a stretch of consecutive morsels are gathered in memory. Long stretches give
  // few, full blocks.
  const std::size_t stretch = makesBlocks ? morsels / (2 * pool.parallelism()) + 1 : 1;
  std::atomic<std::size_t> next = 0;
  pool.share(morsels, [&](std::size_t /*slot*/) {
    const absl::Cleanup stopOthersOnError = [&] { next = morsels; };
    IndexEntryMaker maker(table, index);
    ExternalSort::Writer writer(sort, bytesForEach);
    RowCursor cursor(store, table.layout, &snapshot, Direction::Forward, /*fillsCache=*/false);
    Arena bytes;
    std::vector<RowImage> rows;
    std::string scratch;
    PostingBuffer postings(writer, budget, bytesForEach);
    const auto add = [&](std::string_view key, std::string_view value) { writer.add(key, value); };
    const auto isReplaced = [&](std::size_t i) {
      return order.replaced.find(rows[i].key, scratch).has_value();
    };
    const auto readMorsel = [&](std::size_t morsel) {
      const std::optional<KeySpan> span =
          withinBucket(table.layout, {cuts[morsel], cuts[morsel + 1]});
      for (bool more = span && cursor.start(*span); more;) {
        more = readBatch(cursor, bytes, rows);
        for (const RowImage& entry : maker.make(rows, isReplaced)) {
          if (makesBlocks) {
            postings.add(entry.key, entry.value);
          } else {
            order.areRemovals ? removeEntry(index, entry, {}, add)
                              : putEntry(index, {}, entry, add);
          }
        }
        report(rows.size());
      }
    };
    for (std::size_t first = next.fetch_add(stretch); first < morsels;
         first = next.fetch_add(stretch)) {
      for (std::size_t morsel = first; morsel < std::min(first + stretch, morsels); ++morsel)
        readMorsel(morsel);
      postings.flush();
    }
    writer.finish();
  });
}

void loadEntries(StoreLoader& loader, Store& store, const Index& index, ExternalSort& sorted,
                 WorkerPool& pool) {
  const bool startsPostings =
      index.hasPostings() &&
      !Cursor(store.keySpace(), nullptr, Direction::Forward).start(KeySpan().under({rowSpace}));
  startsPostings ? loadPostings(loader, store, sorted, pool) : loader.addAll(store, sorted, pool);
}

}  // namespace bennu
