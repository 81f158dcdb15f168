// Detects a text file's delimiter, its header, and any title above the header, by comparing the
// file with the table's columns.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/schema/table.h"
#include "execution/copy/text_input.h"

namespace re2 {
class RE2;
}

namespace bennu {

// The table and the columns that a load may fill.
struct LoadTarget {
  Table table;  // The table as the connection sees it.
  std::vector<Column> columns;
  bool areListed = false;  // The statement lists the columns, so the file must have each of them.
  // If the columns were taken from the file, these are their exact names in it.
  std::vector<std::string> namesInFile;

  // Returns the position of the column that a name in a file refers to.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
};

struct CsvLayout {
  files::CsvDialect dialect;
  // For each field, the position of its column among the target's columns. It is absent for a field
  // that is not loaded.
  std::vector<std::optional<std::size_t>> fields;
  // The fields that are not loaded only because they seem to be empty.
  std::vector<std::size_t> emptyFields;
  std::vector<std::string> header;  // The fields of the header, if there is one.
  // The file quotes even fields that need no quotes, so "" does not differ from an empty field.
  bool quotesAll = false;
  // The header has spaces around its names, so spaces around unquoted values are not data either.
  bool isPadded = false;
  bool skipsRepeatedHeader = false;  // Such a row is skipped even if it could be data.
};

// Detects text after a field's closing quote, which the parser would join to the field. Such text
// usually means that an earlier quote was never closed, and has swallowed the rows in between.
// Thread-safe.
class QuoteCheck {
 public:
  explicit QuoteCheck(const files::CsvDialect& dialect);

  [[nodiscard]] bool passes(std::string_view wholeRows) const;

 private:
  std::optional<char> quote_;
  std::shared_ptr<const re2::RE2> rows_;
};

// Detects the layout, and drops the header and anything above it from `input`. Throws IllegalData
// if the file could be read in two ways.
[[nodiscard]] CsvLayout findLayout(TextInput& input, const LoadTarget& target,
                                   const CopyOptions& options);

// Returns whether a row has only empty fields and spaces. A quoted field counts as a value, unless
// `quotesAll` is set and the row has several fields.
[[nodiscard]] bool isBlank(const files::CsvRows& rows, std::size_t row, bool quotesAll);

// Returns the position in `columns` of the column that a name in a file refers to. An exact match
// is preferred. Otherwise case, spaces, underscores and hyphens are ignored.
[[nodiscard]] std::optional<std::size_t> findColumnNamed(std::span<const Column> columns,
                                                         std::string_view name);

}  // namespace bennu
