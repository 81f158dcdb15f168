#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>

#include "base/common/arena.h"
#include "base/types/jsonb.h"
#include "engine/pipelines/message_decoder.h"
#include "execution/copy/csv_layout.h"

namespace bennu {

// Gives the members of JSON objects to the fields of their names, which match as they do in COPY.
class JsonFields {
 public:
  explicit JsonFields(std::span<const Column> fields)
      : target_{.columns = {fields.begin(), fields.end()}} {}

  // Frees the text of all the rows so far.
  void clear() { texts_.clear(); }
  // Returns the members of a message's value, which are valid until the next call.
  [[nodiscard]] json::Members parse(std::string_view value);

  void startRow(const kafka::Message& message, bool isDeletion);
  // Returns the position of a member's field, or nothing if it has none.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& member);
  [[nodiscard]] const Column& field(std::size_t position) const {
    return target_.columns[position];
  }
  // These give a field a JSON value, or the text of a value. They copy it.
  void setJson(std::size_t position, std::string_view value);
  void setText(std::size_t position, std::string_view text);
  [[nodiscard]] const DecodedRow& row() const { return row_; }

 private:
  void set(std::size_t position, files::CsvField value);

  LoadTarget target_;
  absl::flat_hash_map<std::string, std::optional<std::size_t>> positions_;
  std::string compact_;
  Arena texts_;
  DecodedRow row_;
};

// Formats a count of units since 1970 as a timestamp in UTC.
[[nodiscard]] std::string timestampText(std::int64_t count, std::int64_t nanosInUnit);
// Returns the nanoseconds in the unit that makes a count a time between 1973 and 5138:
// milliseconds, microseconds or nanoseconds.
[[nodiscard]] std::int64_t likelyUnitOf(std::int64_t count);

}  // namespace bennu
