#include "storage/kv/memtable_order.h"

#include <algorithm>

#include "base/common/bytes.h"

// KeyComparator::decode_key() calls this function, which RocksDB declares but does not export.
rocksdb::Slice rocksdb::GetLengthPrefixedSlice(const char* data) {
  constexpr std::size_t maxVarintBytes = 5;
  std::string_view bytes(data, maxVarintBytes);
  const auto size = bennu::takeVarint<std::uint32_t>(bytes);
  return {bytes.data(), size};
}

namespace bennu {
namespace {

// RocksDB's own comparator makes two virtual calls and updates a thread-local counter for each
// comparison. An entry's key is a varint length, the user's key, and eight bytes that hold the
// sequence number above the type. RocksDB documents this format as frozen.
class BytewiseKeyComparator final : public rocksdb::MemTableRep::KeyComparator {
 public:
  int operator()(const char* left, const char* right) const override {
    return (*this)(left, decode_key(right));
  }
  int operator()(const char* entry, const rocksdb::Slice& right) const override {
    const rocksdb::Slice left = decode_key(entry);
    if (const int order = compareUserKeys(userKeyOf(left), userKeyOf(right))) return order;
    return sequenceOf(left) > sequenceOf(right) ? -1 : sequenceOf(left) < sequenceOf(right);
  }

 private:
  static constexpr std::size_t wordBytes = 8;

  static std::string_view userKeyOf(const rocksdb::Slice& key) {
    return {key.data(), key.size() - wordBytes};
  }
  static std::uint64_t sequenceOf(const rocksdb::Slice& key) {
    return loadLittleEndian<std::uint64_t>(key.data() + key.size() - wordBytes) >> 8;
  }

  // Compares whole words. It may read past the end of a user's key, into the word that follows it.
  static int compareUserKeys(std::string_view left, std::string_view right) {
    const std::size_t common = std::min(left.size(), right.size());
    for (std::size_t at = 0; at < common; at += wordBytes) {
      const auto difference = loadLittleEndian<std::uint64_t>(left.data() + at) ^
                              loadLittleEndian<std::uint64_t>(right.data() + at);
      if (difference == 0) continue;
      at += std::countr_zero(difference) / 8;
      if (at >= common) break;
      return static_cast<std::uint8_t>(left[at]) - static_cast<std::uint8_t>(right[at]);
    }
    return left.size() < right.size() ? -1 : left.size() > right.size();
  }
};

class BytewiseSkipListFactory final : public rocksdb::SkipListFactory {
 public:
  using SkipListFactory::CreateMemTableRep;
  rocksdb::MemTableRep* CreateMemTableRep(const rocksdb::MemTableRep::KeyComparator& /*usual*/,
                                          rocksdb::Allocator* allocator,
                                          const rocksdb::SliceTransform* transform,
                                          rocksdb::Logger* logger) override {
    return SkipListFactory::CreateMemTableRep(comparator_, allocator, transform, logger);
  }

 private:
  BytewiseKeyComparator comparator_;
};

}  // namespace

std::shared_ptr<rocksdb::MemTableRepFactory> makeMemtableFactory() {
  return std::make_shared<BytewiseSkipListFactory>();
}

}  // namespace bennu
