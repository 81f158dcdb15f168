#include "storage/integrity/row_check.h"

#include "base/common/clock.h"
#include "storage/codec/row_value.h"
#include "storage/constraints/row_constraints.h"
#include "storage/index/entry_sort.h"
#include "storage/index/index_entries.h"
#include "storage/kv/cursor.h"
#include "storage/scan/row_cursor.h"
#include "storage/table/ttl_check.h"

namespace bennu {
namespace {

void auditBatch(const Audit& audit, const Batch& batch, std::span<const std::string> keys) {
  const Table& table = audit.table;
  const RowLayout& layout = table.layout;
  RowKeyBuilder key;
  for (std::size_t row = 0; row < batch.size; ++row) {
    key.start(layout);
    for (std::size_t i = 0; i < layout.key.size(); ++i)
      key.add(layout.key[i], batch.columns[i], row);
    if (key.finish() != keys[row]) {
      audit.report(
          fmt::format("The row {} is stored under a wrong key.", describeKey(table, keys[row])),
          "");
    }
  }
  for (std::size_t i = 0; i < layout.values.size(); ++i) {
    const Column& column = table.column(layout.values[i]);
    for (std::size_t row = 0; !column.isNullable && row < batch.size; ++row) {
      if (!batch.columns[layout.key.size() + i].isNull(row)) continue;
      audit.report(fmt::format("The row {} has NULL in the NOT NULL column {}.",
                               describeKey(table, keys[row]), quoteIfNeeded(column.name)),
                   "Give it a value, or delete it.");
    }
  }
}

// The fields that count: an entry keeps those of columns that have been dropped.
std::string includedFields(const Index& index, std::string_view value) {
  std::string fields;
  appendMergedFields(fields, "", fieldsOf(value), index.layout.values);
  return fields;
}

template <typename Rows>
void auditSpan(const Audit& audit, Rows& rows, const KeySpan& span) {
  const RowLayout& layout = audit.table.layout;
  std::vector<ColumnId> columns;
  for (const KeyPart& part : layout.key) columns.push_back(part.column);
  columns.insert(columns.end(), layout.values.begin(), layout.values.end());
  RowDecoder decoder(audit.table, layout, columns);
  Batch batch;
  std::vector<std::string> keys;
  for (bool more = rows.start(span); more;) {
    audit.cancellation.check();
    decoder.clear();
    keys.clear();
    for (; more && !decoder.isFull(); more = rows.step()) {
      if (rows.key().size() < keyPrefixSize(layout)) failTruncated();
      decoder.add(keys.emplace_back(rows.key()), rows.value());
    }
    decoder.decode(batch);
    auditBatch(audit, batch, keys);
  }
}

}  // namespace

void auditRows(const Audit& audit) {
  const RowLayout& layout = audit.table.layout;
  Store& store = audit.edition.store(layout);
  Cursor stored(store.family(), &audit.snapshot, Direction::Forward, /*fillsCache=*/false);
  auditSpan(audit, stored, KeySpan().under({rowSpace}));
  if (!layout.ranges) return;
  RowCursor archived(store, layout, &audit.snapshot, Direction::Forward, /*fillsCache=*/false);
  for (int bucket = 0; bucket < bucketCount(layout); ++bucket) {
    if (rangeOf(layout, bucket).isArchived)
      auditSpan(audit, archived, KeySpan().under(keyPrefix(layout, bucket)));
  }
}

void auditIndex(const Audit& audit, const Index& index, const Storage& storage,
                MemoryBudget& budget, WorkerPool& pool) {
  const Table& table = audit.table;
  ExternalSort sort({storage.scratchDirectory(), budget, audit.cancellation});
  sortEntries(audit.edition, audit.snapshot, table, index, sort, pool, budget,
              [&](std::size_t /*rows*/) { audit.cancellation.check(); });
  (void)sort.finish(1);

  const auto report = [&](std::string_view entryKey, std::string_view fault) {
    audit.report(
        fmt::format("The entry {} for the row {} {}.", describeEntry(table, index, entryKey),
                    describeKey(table, rowKeyOf(table, index, entryKey)), fault),
        "");
  };
  ExternalSort::Reader expected(sort, {});
  Cursor stored(audit.edition.store(index.layout).family(), &audit.snapshot, Direction::Forward,
                /*fillsCache=*/false);
  bool hasStored = stored.start(KeySpan().under({rowSpace}));
  std::string lastValue;
  Lifetime lifetime(table, currentTimeMillis());
  for (bool hasExpected = expected.next(); hasExpected || hasStored;) {
    if (!hasExpected || (hasStored && stored.key() < expected.key())) {
      audit.cancellation.check();
      report(stored.key(), "should not be there");
      hasStored = stored.step();
      continue;
    }
    if (!hasStored || stored.key() != expected.key()) {
      report(expected.key(), "is missing");
    } else {
      const bool hasOtherTime = index.layout.holds(writeTimeColumn) &&
                                writeTimeOf(stored.value()) != writeTimeOf(expected.value());
      if (hasOtherTime || includedFields(index, stored.value()) != fieldsOf(expected.value())) {
        report(stored.key(), "has other values than the row");
      }
      hasStored = stored.step();
    }
    const bool claimsValue =
        index.isUnique && !lifetime.hasExpired(index, expected.key(),
                                               audit.edition.store(table.layout), &audit.snapshot);
    const std::string_view value = claimsValue ? uniquePartOf(index, expected.key()) : "";
    if (!value.empty() && value == lastValue) {
      audit.report(fmt::format("More than one row has {}.", describeEntry(table, index, value)),
                   "Change or delete all but one of them.");
    }
    if (claimsValue) lastValue = value;
    hasExpected = expected.next();
  }
}

}  // namespace bennu
