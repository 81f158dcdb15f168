#pragma once

#include <absl/strings/ascii.h>
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/common/text.h"
#include "execution/copy/copy_options.h"

namespace bennu {

[[nodiscard]] inline bool isEmpty(const files::CsvField& field) {
  return text::trimWhitespace(field.text).empty();
}

// One row from the start of a text file.
struct SampledRow {
  files::CsvRows parsed;
  std::size_t end = 0;  // The offset in the sample at which the row ends.
  // For each field, the position of the column that it names, if any.
  std::vector<std::optional<std::size_t>> named;
  std::size_t names = 0;
  std::size_t filled = 0;  // The number of fields that are not empty.

  [[nodiscard]] std::size_t width() const { return parsed.columns.size(); }
  [[nodiscard]] const files::CsvField& field(std::size_t i) const {
    return parsed.columns[i].front();
  }
  [[nodiscard]] bool isAllNames() const { return names > 0 && names == filled; }
  [[nodiscard]] bool endsWithDelimiterAfter(std::size_t fields) const {
    return width() == fields + 1 && isEmpty(field(fields)) && !field(fields).isQuoted;
  }

  [[nodiscard]] bool isPadded() const {
    return width() > 1 &&
           std::ranges::all_of(std::span(parsed.columns).subspan(1), [](const auto& column) {
             return !column.front().isQuoted && column.front().text.starts_with(' ');
           });
  }

  [[nodiscard]] bool hasOnlyWords() const;

  [[nodiscard]] bool hasNeedlessQuotes() const {
    return std::ranges::any_of(parsed.columns, [](const auto& column) {
      const files::CsvField& field = column.front();
      return field.isQuoted && !field.text.empty() &&
             std::ranges::all_of(field.text, absl::ascii_isalnum);
    });
  }
};

// Parses up to `count` rows that are neither blank nor comments. Their ends are offsets in the
// sample as it is after removePadding().
[[nodiscard]] std::vector<SampledRow> sampleRows(std::string sample,
                                                 const files::CsvDialect& dialect,
                                                 const CopyOptions& options, std::size_t count);

}  // namespace bennu
