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

class RowDecoder;
class StoreReads;

// One store as one statement sees it: a snapshot, overlaid with the connection's pending rows. The
// creator must keep the layout, the store and the snapshot alive.
struct StoreView {
  // Receives a key's index, its stored value, and its value after pending writes. Either value is
  // empty if the row does not exist in that state.
  using Visitor =
      std::function<void(std::size_t index, std::string_view stored, std::string_view seen)>;

  const RowLayout* layout = nullptr;
  Store* store = nullptr;
  // If this is null, the view reads the latest rows. Only lookups then see all of them, because a
  // cursor without a snapshot ignores archives.
  const Snapshot* snapshot = nullptr;
  PendingView pending;
  AsOfRows asOf;  // If `asOf.table` is set, the rows as of that time replace the stored rows.
  std::shared_ptr<StoreReads> reads;  // If this is set, it records what is read through the view.

  // Returns the row's value, which may point into `scratch`. It is empty if there is no such row.
  [[nodiscard]] std::string_view find(std::string_view key, std::string& scratch) const;
  // Visits every key, in the order given.
  // With `fillsRowCache`, rows that the row cache lacks are loaded into it.
  void findAll(std::span<const std::string_view> keys, const Visitor& visit,
               bool fillsRowCache = false) const;

  // Looks up keys from the front of `keys`, which it removes, until `rows` is full. Returns one of
  // those keys that has no row, or an empty view if all have one.
  std::string_view readRows(std::span<const std::string_view>& keys, RowDecoder& rows,
                            bool fillsRowCache) const;

 private:
  [[nodiscard]] bool mayBeArchived(std::string_view key) const;
  [[nodiscard]] std::string_view findStored(std::string_view key, std::string& scratch) const;
  // Works like KeySpace::getMany(), but also finds archived rows.
  void findAllStored(std::span<const std::string_view> keys, const KeySpace::Visitor& visit,
                     bool fillsRowCache) const;
};

// Returns a key whose stored row differs between the view's snapshot and `later`, if there is one.
// A null snapshot stands for the latest rows.
[[nodiscard]] std::optional<std::string_view> findChangedKey(const StoreView& view,
                                                             std::span<const std::string_view> keys,
                                                             const Snapshot* later);

// Returns a table's rows, or the entries of one of its indexes, in one consistent state.
using ViewMaker = std::function<StoreView(const Table& table, const RowLayout& layout)>;

}  // namespace bennu
