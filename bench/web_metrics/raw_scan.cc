#include "web_metrics/raw_scan.h"

#include "peers/raw_rocksdb.h"
#include "web_metrics/raw_encoding.h"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <map>
#include <stdexcept>

namespace bench::web_metrics {
namespace {

// Hands out many key ranges of equal size, so that two threads finish together even if one of them
// is delayed.
class Chunks {
 public:
  Chunks(rocksdb::DB& database, std::int64_t tableRows) : database_(database) {
    const std::int64_t middleDate = rowAt(tableRows / 2).key.date;
    for (const std::string_view host : hosts) {
      for (const std::string_view domain : domains) {
        for (const std::string_view feature : features) {
          raw::encodeKey({host, domain, feature, 0}, bounds_.emplace_back());
          raw::encodeKey({host, domain, feature, middleDate}, bounds_.emplace_back());
        }
      }
    }
    bounds_.emplace_back("\xff");
  }

  // Calls `visit` with the cursor on each row of the key ranges that this thread takes.
  template <typename Visit>
  void drain(Visit visit) {
    for (std::size_t chunk = next_++; chunk + 1 < bounds_.size(); chunk = next_++) {
      const rocksdb::Slice upperBound(bounds_[chunk + 1]);
      rocksdb::ReadOptions options;
      options.iterate_upper_bound = &upperBound;
      const std::unique_ptr<rocksdb::Iterator> cursor(database_.NewIterator(options));
      for (cursor->Seek(bounds_[chunk]); cursor->Valid(); cursor->Next()) visit(*cursor);
      requireOk(cursor->status());
    }
  }

 private:
  rocksdb::DB& database_;
  std::vector<std::string> bounds_;
  std::atomic<std::size_t> next_ = 0;
};

template <typename Predicate>
Answer countWhere(Chunks& chunks, Predicate passes) {
  const auto countShare = [&] {
    std::int64_t count = 0;
    chunks.drain([&](const rocksdb::Iterator& cursor) { count += passes(cursor) ? 1 : 0; });
    return count;
  };
  std::future<std::int64_t> other = std::async(std::launch::async, countShare);
  const std::int64_t own = countShare();
  return {{std::to_string(own + other.get())}};
}

// Neighbouring keys mostly share a group, so the map is searched only when the group changes.
template <typename Group, typename GroupOf>
Answer countBy(Chunks& chunks, GroupOf groupOf) {
  using Counts = std::map<Group, std::int64_t>;
  const auto countShare = [&] {
    Counts counts;
    auto current = counts.end();
    chunks.drain([&](const rocksdb::Iterator& cursor) {
      const auto group = groupOf(cursor.key().ToStringView());
      if (current == counts.end() || current->first != group) {
        current = counts.try_emplace(Group(group)).first;
      }
      ++current->second;
    });
    return counts;
  };
  std::future<Counts> other = std::async(std::launch::async, countShare);
  Counts counts = countShare();
  for (const auto& [group, count] : other.get()) counts[group] += count;

  Answer answer;
  for (const auto& [group, count] : counts) {
    answer.push_back({fmt::to_string(group), fmt::to_string(count)});
  }
  return answer;
}

}  // namespace

Answer scanRaw(RawTable& table, std::int64_t tableRows, const Query& query) {
  Chunks chunks(table.database(), tableRows);
  if (query.name == "Q1") {
    return countWhere(chunks, [](const rocksdb::Iterator& /*cursor*/) { return true; });
  }
  if (query.name == "Q2") {
    return countBy<std::string>(chunks, [](std::string_view key) { return raw::hostOf(key); });
  }
  if (query.name == "Q3") {
    return countBy<std::string>(chunks, [](std::string_view key) { return raw::domainOf(key); });
  }
  if (query.name == "Q4") {
    return countBy<std::int64_t>(chunks, [](std::string_view key) {
      return raw::dateOf(key) / millisPerDay * millisPerDay;
    });
  }
  if (query.name == "Q5") {
    return countWhere(chunks, [](const rocksdb::Iterator& cursor) {
      return raw::decodeValues(cursor.value().ToStringView()).core < 10;
    });
  }
  throw std::invalid_argument(fmt::format("There is no raw scan for {}.", query.name));
}

}  // namespace bench::web_metrics
