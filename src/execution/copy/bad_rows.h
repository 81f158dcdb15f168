#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/schema/column.h"
#include "execution/copy/loose_dates.h"

namespace bennu {

// The faults that a load finds in the rows of its text files. This class is thread-safe.
class BadRows {
 public:
  // A file, and its position among those of the load.
  struct File {
    std::size_t number = 0;
    std::string name;
  };

  explicit BadRows(bool areSkipped) : areSkipped_(areSkipped) {}

  // Throws the error for a bad row, or records a warning if bad rows are being skipped. `column` is
  // null unless the fault is in `value`.
  void report(const File& file, std::int64_t line, const SQLException& error, const Column* column,
              std::string_view value);

  // Throws IllegalData once a column of a file has had dates in both orders. Neither of the rows is
  // more likely to be the bad one, so SKIP_BAD_ROWS does not apply.
  void requireOneDateOrder(const File& file, const Column& column, const DateOrders& seen);

  // Returns messages about the rows that were skipped, in the order of those rows.
  [[nodiscard]] std::vector<std::string> takeWarnings();

 private:
  bool areSkipped_;
  std::mutex mutex_;
  std::map<std::pair<std::size_t, std::int64_t>, std::string> skipped_;
  std::size_t skippedCount_ = 0;
  std::map<std::pair<std::size_t, ColumnId>, DateOrders> dateOrders_;
};

}  // namespace bennu
