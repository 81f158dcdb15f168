#include "storage/integrity/row_check.h"

#include "storage/codec/row_value.h"
#include "storage/constraints/row_constraints.h"
#include "storage/index/entry_sort.h"
#include "storage/index/index_entries.h"
#include "storage/index/unique_check.h"
#include "storage/integrity/posting_check.h"
#include "storage/kv/cursor.h"
#include "storage/scan/row_cursor.h"
#include "storage/table/ttl_check.h"

namespace bennu {
namespace {

void checkBatch(const CheckContext& context, const Batch& batch,
                std::span<const std::string> keys) {
  const Table& table = context.table;
  const RowLayout& layout = table.layout;
  RowKeyBuilder key;
  for (std::size_t row = 0; row < batch.size; ++row) {
    key.start(layout);
    for (std::size_t i = 0; i < layout.key.size(); ++i)
      key.add(layout.key[i], batch.columns[i], row);
    if (key.finish() != keys[row]) {
      context.report(
          fmt::format("The row {} is stored under a wrong key.", describeKey(table, keys[row])),
          "");
    }
  }
  for (std::size_t i = 0; i < layout.values.size(); ++i) {
    const Column& column = table.column(layout.values[i]);
    for (std::size_t row = 0; !column.isNullable && row < batch.size; ++row) {
      if (!batch.columns[layout.key.size() + i].isNull(row)) continue;
      context.report(fmt::format("The row {} has NULL in the NOT NULL column {}.",
                                 describeKey(table, keys[row]), quoteIfNeeded(column.name)),
                     "Give it a value, or delete it.");
    }
  }
}

// Returns an entry's fields for the columns that the index includes now. A stored entry may still
// have fields for columns that have been dropped.
std::string includedFields(const Index& index, std::string_view value) {
  std::string fields;
  appendMergedFields(fields, "", fieldsOf(value), index.layout.values);
  return fields;
}

template <typename Rows>
void checkSpan(const CheckContext& context, Rows& rows, const KeySpan& span) {
  const RowLayout& layout = context.table.layout;
  std::vector<ColumnId> columns;
  for (const KeyPart& part : layout.key) columns.push_back(part.column);
  columns.insert(columns.end(), layout.values.begin(), layout.values.end());
  RowDecoder decoder(context.table, layout, columns);
  Batch batch;
  std::vector<std::string> keys;
  for (bool more = rows.start(span); more;) {
    context.cancellation.check();
    decoder.clear();
    keys.clear();
    for (; more && !decoder.isFull(); more = rows.step()) {
      if (rows.key().size() < keyPrefixSize(layout)) failTruncated();
      decoder.add(keys.emplace_back(rows.key()), rows.value());
    }
    decoder.decode(batch);
    checkBatch(context, batch, keys);
  }
}

}  // namespace

void checkRows(const CheckContext& context) {
  const RowLayout& layout = context.table.layout;
  Store& store = context.version.store(layout);
  Cursor stored(store.keySpace(), &context.snapshot, Direction::Forward, /*fillsCache=*/false);
  checkSpan(context, stored, KeySpan().under({rowSpace}));
  if (!layout.ranges) return;
  RowCursor archived(store, layout, &context.snapshot, Direction::Forward, /*fillsCache=*/false);
  for (int bucket = 0; bucket < bucketCount(layout); ++bucket) {
    if (rangeOf(layout, bucket).isArchived)
      checkSpan(context, archived, KeySpan().under(keyPrefix(layout, bucket)));
  }
}

void checkIndex(const CheckContext& context, const Index& index, const Storage& storage,
                MemoryBudget& budget, WorkerPool& pool) {
  const Table& table = context.table;
  ExternalSort sort({storage.scratchDirectory(), budget, context.cancellation});
  sortEntries(context.version, context.snapshot, table, index, sort, pool, budget,
              [&](std::size_t /*rows*/) { context.cancellation.check(); });
  (void)sort.finish(1);
  if (index.hasPostings()) return checkPostings(context, index, sort);

  const auto report = [&](std::string_view entryKey, std::string_view fault) {
    context.report(
        fmt::format("The entry {} for the row {} {}.", describeEntry(table, index, entryKey),
                    describeKey(table, rowKeyOf(table, index, entryKey)), fault),
        "");
  };
  ExternalSort::Reader expected(sort, {});
  Cursor stored(context.version.store(index.layout).keySpace(), &context.snapshot,
                Direction::Forward,
                /*fillsCache=*/false);
  bool hasStored = stored.start(KeySpan().under({rowSpace}));
  std::string lastValue;
  TtlCheck ttlCheck(table, context.version.store(table.layout).clock().now());
  for (bool hasExpected = expected.next(); hasExpected || hasStored;) {
    if (!hasExpected || (hasStored && stored.key() < expected.key())) {
      context.cancellation.check();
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
    const bool claimsValue = index.isUnique && !hasEntryExpired(table, index, expected.key(),
                                                                context.version.store(table.layout),
                                                                &context.snapshot, ttlCheck);
    const std::string_view value = claimsValue ? uniquePartOf(index, expected.key()) : "";
    if (!value.empty() && value == lastValue) {
      context.report(fmt::format("More than one row has {}.", describeEntry(table, index, value)),
                     "Change or delete all but one of them.");
    }
    if (claimsValue) lastValue = value;
    hasExpected = expected.next();
  }
}

}  // namespace bennu
