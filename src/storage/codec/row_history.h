#pragma once

// The records in which a table with VERSIONS keeps the earlier versions of its rows.
//
// A row that has been overwritten or deleted has a HistoryHead under the row's own key, and a
// numbered RowVersion for each version that is kept. A write therefore only has to add one version
// and remove the oldest, however many versions there are.

#include <cstdint>
#include <string>

#include "base/common/bytes.h"

namespace bennu {

// Summarises the history of one row.
struct HistoryHead {
  // The versions that are kept are numbered from `oldest` up to, but not including, `end`.
  std::uint64_t oldest = 0;
  std::uint64_t end = 0;
  std::int64_t firstTime = 0;      // When the row's first version was written.
  std::int64_t trimmedUntil = -1;  // When the newest discarded version was superseded.
  std::int64_t lastUntil = 0;      // When the newest version in the history was superseded.

  [[nodiscard]] std::string encode() const {
    std::string bytes;
    appendVarint(bytes, oldest);
    appendVarint(bytes, end);
    for (const std::int64_t time : {firstTime, trimmedUntil, lastUntil})
      appendVarint(bytes, zigzag(time));
    return bytes;
  }

  [[nodiscard]] static HistoryHead decode(std::string_view bytes) {
    return {takeVarint(bytes), takeVarint(bytes), unzigzag(takeVarint(bytes)),
            unzigzag(takeVarint(bytes)), unzigzag(takeVarint(bytes))};
  }
};

// One earlier version of a row.
struct RowVersion {
  static constexpr char space = '\2';  // The first byte of a version's key.
  std::int64_t until = 0;              // When this version was overwritten or deleted.
  std::string_view value;

  [[nodiscard]] static std::string keyOf(std::string_view rowKey, std::uint64_t number) {
    std::string key(1, space);
    appendSized(key, rowKey);
    appendBigEndian(key, number, sizeof number);
    return key;
  }

  [[nodiscard]] std::string encode() const {
    std::string bytes;
    appendLittleEndian(bytes, until);
    return bytes.append(value);
  }

  // The result borrows from `bytes`.
  [[nodiscard]] static RowVersion decode(std::string_view bytes) {
    const auto until = takeLittleEndian<std::int64_t>(bytes);
    return {until, bytes};
  }
};

}  // namespace bennu
