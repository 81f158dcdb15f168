// The record that a change stream stores for one change, and its conversion to JSON.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/schema/table.h"

namespace bennu {

struct ChangeRecord {
  enum class Event : std::uint8_t { Upsert, Delete, Expiry };

  Event event = Event::Upsert;
  bool hadRow = false;
  // The encoded fields of the old row, of the write itself, and of the resulting row.
  std::string_view before;
  std::string_view written;
  std::string_view after;

  [[nodiscard]] std::string encode() const;
  // The result borrows from `bytes`.
  [[nodiscard]] static ChangeRecord decode(std::string_view bytes);

  // Formats the change as JSON, using the columns that `source` has now and their present names.
  [[nodiscard]] std::string toJson(const Table& source, ChangeImages images) const;
};

}  // namespace bennu
