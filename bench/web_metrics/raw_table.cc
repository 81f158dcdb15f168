#include "web_metrics/raw_table.h"

#include "peers/raw_rocksdb.h"
#include "web_metrics/raw_encoding.h"

#include <limits>

namespace bench::web_metrics {

RawTable::RawTable(const std::filesystem::path& directory) : database_(openRawRocksDb(directory)) {}

RawTable::~RawTable() = default;

void RawTable::flush() {
  requireOk(database_->Flush({}));
  requireOk(database_->WaitForCompact({}));
}

void RawTable::commit(std::span<const Row> rows) {
  constexpr std::size_t roomPerRow = 80;
  rocksdb::WriteBatch batch(rows.size() * roomPerRow);
  for (const Row& row : rows) {
    raw::encodeKey(row.key, key_);
    const raw::EncodedValues values = raw::encodeValues(row.values);
    requireOk(batch.Put(key_, rocksdb::Slice(values.data(), values.size())));
  }
  requireOk(database_->Write(rocksdb::WriteOptions(), &batch));
}

void RawTable::lookUp(const Key& key, Digest& digest) {
  raw::encodeKey(key, key_);
  rocksdb::PinnableSlice value;
  const rocksdb::Status status =
      database_->Get(rocksdb::ReadOptions(), database_->DefaultColumnFamily(), key_, &value);
  if (status.IsNotFound()) return;
  requireOk(status);
  digest.add(key.date, raw::decodeValues(value.ToStringView()));
}

void RawTable::readRange(const Key& from, Digest& digest) {
  Key end = from;
  end.date = std::numeric_limits<std::int64_t>::max();
  raw::encodeKey(from, key_);
  raw::encodeKey(end, endKey_);
  const rocksdb::Slice upperBound(endKey_);
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &upperBound;

  const std::unique_ptr<rocksdb::Iterator> cursor(database_->NewIterator(options));
  int rows = 0;
  for (cursor->Seek(key_); cursor->Valid(); cursor->Next()) {
    digest.add(raw::dateOf(cursor->key().ToStringView()),
               raw::decodeValues(cursor->value().ToStringView()));
    if (++rows == rangeRows) break;
  }
  requireOk(cursor->status());
}

Answer RawTable::totals() {
  std::int64_t rows = 0;
  std::int64_t core = 0;
  std::int64_t db = 0;
  std::int64_t visitors = 0;
  const std::unique_ptr<rocksdb::Iterator> cursor(database_->NewIterator(rocksdb::ReadOptions()));
  for (cursor->SeekToFirst(); cursor->Valid(); cursor->Next()) {
    const Values values = raw::decodeValues(cursor->value().ToStringView());
    ++rows;
    core += values.core;
    db += values.db;
    visitors += values.activeVisitor;
  }
  requireOk(cursor->status());
  return {
      {std::to_string(rows), std::to_string(core), std::to_string(db), std::to_string(visitors)}};
}

}  // namespace bench::web_metrics
