// What a change stream stores of one change, and the JSON that it shows for it.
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
  // The fields of the row as it was, those that were written, and those of the row as it became.
  std::string_view before;
  std::string_view written;
  std::string_view after;

  [[nodiscard]] std::string encode() const;
  // It borrows from `bytes`.
  [[nodiscard]] static ChangeRecord decode(std::string_view bytes);

  // With the columns that `source` has now, under their present names.
  [[nodiscard]] std::string toJson(const Table& source, ChangeImages images) const;
};

}  // namespace bennu
