#pragma once

#include <rocksdb/statistics.h>

#include <array>
#include <atomic>

namespace bennu {

// Collects just three of RocksDB's statistics. Collecting all of them would cost a point lookup a
// tenth of its time.
class StorageCounters final : public rocksdb::Statistics {
 public:
  StorageCounters() { set_stats_level(rocksdb::StatsLevel::kExceptHistogramOrTimers); }

  void recordTick(std::uint32_t ticker, std::uint64_t count) override;
  [[nodiscard]] std::uint64_t getTickerCount(std::uint32_t ticker) const override;

  void histogramData(std::uint32_t /*type*/, rocksdb::HistogramData* data) const override {
    *data = {};
  }
  void recordInHistogram(std::uint32_t /*type*/, std::uint64_t /*time*/) override {}
  [[nodiscard]] bool HistEnabledForType(std::uint32_t /*type*/) const override { return false; }
  void setTickerCount(std::uint32_t /*ticker*/, std::uint64_t /*count*/) override {}
  std::uint64_t getAndResetTickerCount(std::uint32_t ticker) override {
    return getTickerCount(ticker);
  }

 private:
  static constexpr std::array<std::uint32_t, 3> kept{
      rocksdb::BLOCK_CACHE_HIT, rocksdb::BLOCK_CACHE_MISS, rocksdb::STALL_MICROS};

  // The counters are striped by CPU, so that concurrent threads mostly use separate cache lines.
  struct alignas(64) Stripe {
    std::array<std::atomic<std::uint64_t>, kept.size()> counts{};
  };

  std::array<Stripe, 32> stripes_;
};

}  // namespace bennu
