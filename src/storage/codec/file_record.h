// A table's store lists the Parquet files that hold its rows. Because the list and the other rows
// are in the same store, a snapshot sees each row either in the store or in a file, and never in
// both or in neither.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/schema/table.h"

namespace bennu {

// The record that lists one Parquet file.
struct FileRecord {
  FileLocation location;
  // The stored keys of the file's first and last rows. An archive holds every row between them.
  std::string first;
  std::string last;
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> footerHash;  // Absent for a file that another program wrote.
  std::int64_t writtenAt = 0;

  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string value() const;
  [[nodiscard]] static FileRecord decode(std::string_view key, std::string_view value);
};

}  // namespace bennu
