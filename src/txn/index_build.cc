#include "txn/index_build.h"

#include <vector>

#include "storage/cursor.h"
#include "txn/index_entries.h"

namespace bennu {

void buildIndex(Storage& storage, const Edition& edition, const Table& table, const Index& index,
                const Cancellation& cancellation) {
  constexpr std::size_t mostBytesAtOnce = std::size_t{4} << 20;
  Store& store = edition.store(index.layout);
  IndexEntryMaker maker(table, index);
  Cursor cursor(edition.store(table.layout).family(), nullptr, Direction::Forward,
                /*fillsCache=*/false);
  Arena bytes;
  std::vector<RowImage> rows;
  WriteBatch batch;
  for (bool more = cursor.start(KeySpan().under({rowSpace})); more;) {
    cancellation.check();
    bytes.clear();
    rows.clear();
    for (; more && rows.size() < batchRows && bytes.bytesHeld() < mostBytesAtOnce;
         more = cursor.step()) {
      rows.push_back({bytes.copy(cursor.key()), bytes.copy(cursor.value())});
    }
    batch.clear();
    for (const RowImage& entry : maker.make(rows))
      batch.put(store.family(), entry.key, entry.value);
    store.changedBytes() += batch.bytes();
    storage.write(batch, Durability::None);
  }
  store.family().flush();
}

}  // namespace bennu
