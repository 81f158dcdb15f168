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
  JsonFields(std::span<const Column> fields, WorkerPool& pool)
      : target_{.columns = {fields.begin(), fields.end()}}, pool_(pool) {}

  // Calls `visit` in order for each message that has a value, with the members of that value. The
  // text of the rows lasts until the next call.
  void forEachObject(std::span<const kafka::Message> messages,
                     absl::FunctionRef<void(const kafka::Message&, const json::Members&)> visit);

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
  WorkerPool& pool_;
  absl::flat_hash_map<std::string, std::optional<std::size_t>> positions_;

  Arena texts_;
  DecodedRow row_;
};

// Formats a count of units since 1970 as a timestamp in UTC.
[[nodiscard]] std::string timestampText(std::int64_t count, std::int64_t nanosInUnit);
// Returns the nanoseconds in the unit that makes a count a time between 1973 and 5138:
// milliseconds, microseconds or nanoseconds.
[[nodiscard]] std::int64_t likelyUnitOf(std::int64_t count);

}  // namespace bennu
