#pragma once

#include <absl/functional/function_ref.h>
#include <span>
#include <string>
#include <vector>

#include "base/common/cancellation.h"
#include "storage/scan/store_view.h"
#include "storage/table/ttl_check.h"

namespace bennu {

// Finds a table's rows by the values of some columns, for the checks and actions of foreign keys.
// It seeks in the primary key or in an index that starts with any of those columns, and otherwise
// scans the table once for each call. Expired rows are skipped.
class RowFinder {
 public:
  // Receives a row with the position of its values, and returns whether to go on.
  using Visitor =
      absl::FunctionRef<bool(std::size_t position, std::string_view key, std::string_view value)>;

  // The table, the columns and the cancellation must outlive the finder.
  RowFinder(const Table& table, std::span<const ColumnId> columns, const ViewMaker& viewOf,
            const Cancellation& cancellation);

  // Reads the stored rows at another snapshot from now on. The uncommitted rows stay as they were.
  void setSnapshot(const Snapshot& snapshot) { rows_.snapshot = entries_.snapshot = &snapshot; }
  [[nodiscard]] const StoreView& rows() const { return rows_; }

  // `wanted` holds the bytes of ReferenceValues that have no NULL, in ascending order.
  void find(std::span<const std::string> wanted, Visitor visit);
  // Returns those of `wanted` that no row has.
  [[nodiscard]] std::vector<std::string> findMissing(std::span<const std::string> wanted);
  // Returns the position in `wanted` of a live row's values, if they are there.
  [[nodiscard]] std::optional<std::size_t> positionOf(std::span<const std::string> wanted,
                                                      std::string_view key, std::string_view value);

 private:
  // Returns the number of leading key parts that are among the columns.
  [[nodiscard]] std::size_t usablePartsOf(const RowLayout& layout) const;
  // Encodes the usable parts. Returns nothing if a value is outside its column's type.
  [[nodiscard]] std::optional<std::vector<std::string>> encodeParts(std::string_view bytes) const;
  void lookUp(std::span<const std::string> wanted, Visitor visit);
  void seek(std::span<const std::string> wanted, Visitor visit);

  const Table& table_;
  std::span<const ColumnId> columns_;
  const Cancellation& cancellation_;
  TtlCheck ttlCheck_;
  const Index* index_ = nullptr;
  std::size_t parts_;
  StoreView rows_;
  StoreView entries_;  // These are the rows themselves if no index is used.
};

}  // namespace bennu
