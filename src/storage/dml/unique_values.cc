#include "storage/dml/unique_values.h"

#include "base/common/error.h"
#include "storage/index/unique_check.h"
#include "storage/table/ttl_check.h"

namespace bennu {

UniqueValues::UniqueValues(Transaction& transaction, const ReadPoint& point, const Table& table,
                           const Index& index)
    : transaction_(transaction),
      table_(table),
      index_(index),
      rows_(transaction.viewOfLatest(table, table.layout, point)),
      entries_(transaction.viewOfLatest(table, index.layout, point)),
      cursor_(entries_, Direction::Forward, /*fillsCache=*/true) {}

bool UniqueValues::mayBeDuplicated(std::string_view value) {
  return cursor_.start(KeySpan().under(std::string(value))) && cursor_.step();
}

std::vector<std::string> UniqueValues::findOwners(std::string_view value) {
  std::vector<std::string> owners;
  TtlCheck ttlCheck(table_, entries_.store->clock().now());
  std::string scratch;
  for (bool more = cursor_.start(KeySpan().under(std::string(value))); more && owners.size() < 2;
       more = cursor_.step()) {
    std::string key = rowKeyOf(table_, index_, cursor_.key());
    const RowImage row{key, ttlCheck.ifLive(key, rows_.find(key, scratch))};
    if (IndexEntryMaker(table_, index_).make({&row, 1}).front().key == cursor_.key())
      owners.push_back(std::move(key));
  }
  return owners;
}

void UniqueValues::requireUnique(std::string_view value) {
  const std::vector<std::string> owners = findOwners(value);
  if (owners.size() < 2) return;
  // A serializable transaction may have looked for the value, and so must get the error that says
  // to run it again if the other row is newer than its snapshot.
  if (const Snapshot* baseline = transaction_.baselineOf(table_);
      baseline && transaction_.isolation() == Isolation::Serializable) {
    const std::vector<std::string_view> keys(owners.begin(), owners.end());
    if (const auto changed =
            findChangedKey({rows_.layout, rows_.store, baseline}, keys, rows_.snapshot))
      failConflict(table_, *changed);
  }
  failUniqueViolation(table_, index_, value);
}

void UniqueValues::requireAllUnique() {
  std::string last;
  forEachRow(entries_, transaction_.cancellation(),
             [&](std::string_view key, std::string_view /*value*/) {
               const std::string_view value = uniquePartOf(index_, key);
               if (!value.empty() && value == last) requireUnique(value);
               last = value;
               return true;
             });
}

}  // namespace bennu
