#pragma once

#include <optional>
#include <string>

#include "storage/codec/change_record.h"
#include "storage/codec/row_history.h"
#include "storage/codec/row_key.h"
#include "storage/table/catalog_version.h"
#include "storage/table/row_sink.h"

namespace bennu {

// Records the changes to a table's rows, in the same commit as those changes. It writes the rows'
// earlier versions and the table's change stream. The caller holds the row locks.
class ChangeRecorder {
 public:
  // One change to a row. A value is empty where there is no row.
  struct Change {
    std::string_view key;
    std::string_view before;
    std::string_view written;
    std::string_view after;
  };

  // Returns the stores that a recorder writes to. A table that has none needs no recorder.
  [[nodiscard]] static std::vector<Store*> storesOf(const CatalogVersion& version,
                                                    const Table& table);

  // The arguments must outlive the recorder.
  ChangeRecorder(const CatalogVersion& version, const Table& table, RowSink& sink);

  // Returns the head of the row's history, or nullopt if the row has no earlier version.
  [[nodiscard]] std::optional<HistoryHead> headOf(std::string_view key) const;
  // Adds `value` to the row's history as the version that was current until `until`, and removes
  // the oldest versions beyond the table's VERSIONS limit.
  void keepVersion(std::string_view key, std::string_view value, std::int64_t until);
  // Deletes the row's whole history.
  void forgetVersions(std::string_view key);

  // Appends the change to the table's change stream, if it has one, at the next position.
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
