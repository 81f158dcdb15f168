#pragma once

#include <optional>
#include <string>

#include "storage/codec/change_record.h"
#include "storage/codec/row_history.h"
#include "storage/codec/row_key.h"
#include "storage/table/catalog_version.h"
#include "storage/table/row_sink.h"

namespace bennu {

// Writes what a table keeps about the changes to its rows, beside those changes: their earlier
// versions, and its change stream. The caller holds the locks of the rows.
class ChangeRecorder {
 public:
  // Values are empty where there is no row.
  struct Change {
    std::string_view key;
    std::string_view before;
    std::string_view written;
    std::string_view after;
  };

  // The stores that it writes to. A table that has none needs no journal.
  [[nodiscard]] static std::vector<Store*> storesOf(const CatalogVersion& version,
                                                    const Table& table);

  // The arguments must outlive it.
  ChangeRecorder(const CatalogVersion& version, const Table& table, RowSink& sink);

  // Absent if the row has no earlier version.
  [[nodiscard]] std::optional<HistoryHead> headOf(std::string_view key) const;
  // `value` stops being the row's at `until`.
  void keepVersion(std::string_view key, std::string_view value, std::int64_t until);
  void forgetVersions(std::string_view key);

  // Gives it the stream's next position.
  void appendChange(ChangeRecord::Event event, const Change& change, std::int64_t time);

 private:
  const Table& table_;
  RowSink& sink_;
  Store* history_ = nullptr;
  const Table* stream_ = nullptr;
  Store* changes_ = nullptr;
  Watermark* positions_ = nullptr;
  RowKeyBuilder key_;
  std::string value_;
};

}  // namespace bennu
