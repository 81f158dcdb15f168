#pragma once

// The records in which a table with VERSIONS keeps the earlier versions of its rows.
//
// A row that has been overwritten or deleted has a head, under its own key, and a numbered record
// for each version that is kept. So a write adds one and removes one, however many there are.

#include <cstdint>
#include <string>

#include "base/common/bytes.h"

namespace bennu {

struct HistoryHead {
  // The versions that are kept are numbered from `oldest` up to, but not including, `end`.
  std::uint64_t oldest = 0;
  std::uint64_t end = 0;
  std::int64_t firstTime = 0;      // When the first version that it ever had was written.
  std::int64_t trimmedUntil = -1;  // When the last that is no longer kept was superseded.
  std::int64_t lastUntil = 0;      // When the last was.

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

struct RowVersion {
  static constexpr char space = '\2';  // Its key starts with this.
  std::int64_t until = 0;              // When it was overwritten or deleted.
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

  // It borrows from `bytes`.
  [[nodiscard]] static RowVersion decode(std::string_view bytes) {
    const auto until = takeLittleEndian<std::int64_t>(bytes);
    return {until, bytes};
  }
};

}  // namespace bennu
