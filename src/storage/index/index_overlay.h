#pragma once

#include <absl/container/flat_hash_map.h>
#include <cstdint>
#include <string_view>
#include <vector>

#include "storage/scan/store_view.h"
#include "storage/write_set/pending_writes.h"

namespace bennu {

// The changes that a transaction's uncommitted rows make to one index, so that its queries can read
// through that index. The entries depend on the stored rows too, so an overlay is valid for one
// state of the database. While that state lasts, it is updated a row at a time.
class IndexOverlay {
 public:
  // The state of the database: a snapshot's sequence number and a catalog version's number.
  struct Basis {
    std::uint64_t sequence = 0;
    std::uint64_t catalogVersion = 0;

    bool operator==(const Basis&) const = default;
  };

  IndexOverlay() = default;
  explicit IndexOverlay(Basis basis) : basis_(basis) {}

  [[nodiscard]] const Basis& basis() const { return basis_; }
  [[nodiscard]] std::size_t bytesHeld() const { return entries_.bytesHeld(); }

  // Notes that these rows have been written since the last call of view(). Their keys must outlive
  // the overlay.
  void markStale(std::span<const PendingRow> rows);
  // Brings the entries of the stale rows up to date, and returns all the entries. `rows` is the
  // table with its uncommitted rows. If this throws, the overlay must not be used again.
  [[nodiscard]] PendingView view(const Table& table, const Index& index, const StoreView& rows);

 private:
  Basis basis_;
  PendingWrites entries_;
  absl::flat_hash_map<std::string_view, std::string_view> entryKeyOfRow_;
  std::vector<std::string_view> staleRows_;
};

}  // namespace bennu
