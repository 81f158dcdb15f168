#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "storage/table/catalog_version.h"

namespace bennu {

// Holds the latches of several tables, which it takes in the order that prevents deadlocks.
class TableLatches {
 public:
  TableLatches() = default;
  TableLatches(const TableLatches&) = delete;
  TableLatches& operator=(const TableLatches&) = delete;
  ~TableLatches() { release(); }

  // Adds a table to those that acquire() will latch. It is ignored unless `version` has it.
  void add(const CatalogVersion& version, TableId table, bool isExclusive) {
    const auto* state = version.states.find(table);
    if (!state) return;
    const auto position = std::ranges::lower_bound(latches_, table, {}, &Latch::table);
    if (position != latches_.end() && position->table == table) {
      position->isExclusive |= isExclusive;
    } else {
      latches_.insert(position, {table, *state, isExclusive});
    }
  }

  void acquire() {
    for (; held_ < latches_.size(); ++held_) {
      const Latch& next = latches_[held_];
      next.isExclusive ? next.state->latch.lock() : next.state->latch.lock_shared();
    }
  }

  void release() noexcept {
    for (; held_ > 0; --held_) {
      const Latch& last = latches_[held_ - 1];
      last.isExclusive ? last.state->latch.unlock() : last.state->latch.unlock_shared();
    }
  }

 private:
  struct Latch {
    TableId table = 0;
    std::shared_ptr<TableState> state;
    bool isExclusive = false;
  };

  std::vector<Latch> latches_;
  std::size_t held_ = 0;
};

}  // namespace bennu
