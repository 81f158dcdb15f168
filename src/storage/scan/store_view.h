#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/schema/table.h"
#include "storage/scan/as_of_rows.h"
#include "storage/table/store.h"
#include "storage/write_set/pending_rows.h"

namespace bennu {

// One store as one statement sees it: a snapshot, with the connection's pending rows laid over it.
// Whoever makes it keeps the layout, the store and the snapshot alive.
struct StoreView {
  // For a key: its stored value, and its value as seen. Either is empty if there is no such row.
  using Visitor =
      std::function<void(std::size_t index, std::string_view stored, std::string_view seen)>;

  const RowLayout* layout = nullptr;
  Store* store = nullptr;
  const Snapshot* snapshot =
      nullptr;  // Null for the latest rows, which only lookups can read whole.
  PendingView pending;
  AsOfRows asOf;  // If it has a table, those rows stand for the stored ones.

  // The row's value, which may be in `scratch`, or nothing if there is no such row.
  [[nodiscard]] std::string_view find(std::string_view key, std::string& scratch) const;
  // Visits every key, in the order given.
  void findAll(std::span<const std::string_view> keys, const Visitor& visit) const;

 private:
  [[nodiscard]] bool mayBeArchived(std::string_view key) const;
  [[nodiscard]] std::string_view findStored(std::string_view key, std::string& scratch) const;
  // As Family::getMany, in either tier.
  void findAllStored(std::span<const std::string_view> keys,
                     const ColumnFamily::Visitor& visit) const;
};

}  // namespace bennu
