// Tells a file's separator, its header and any title above that, by the table's own columns.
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

// What a load may fill.
struct LoadTarget {
  Table table;  // As the connection sees it.
  std::vector<Column> columns;
  bool areListed = false;  // The statement names them, and so each must be in the file.
};

struct CsvLayout {
  files::CsvDialect dialect;
  // For each field, its place among the target's columns. One with no name in the header has none.
  std::vector<std::optional<std::size_t>> fields;
  std::vector<std::string> header;  // Its fields, if there is one.
  bool quotesAll = false;  // Even what needs no quotes. So they do not tell "" from nothing.
};

// Finds text after a field's closing quote, which the parser would join to the field. It most often
// means that an earlier quote was never closed, and has swallowed the rows between. Thread-safe.
class QuoteCheck {
 public:
  explicit QuoteCheck(const files::CsvDialect& dialect);

  [[nodiscard]] bool passes(std::string_view wholeRows) const;

 private:
  std::optional<char> quote_;
  std::shared_ptr<const re2::RE2> rows_;
};

// Drops the header and what is above it from `input`. Throws 201 if the file could be read two
// ways.
[[nodiscard]] CsvLayout findLayout(TextInput& input, const LoadTarget& target,
                                   const CopyOptions& options);

// Whether a row has nothing but empty fields and spaces. Quotes make a field a value, unless
// `quotesAll`.
[[nodiscard]] bool isBlank(const files::CsvRows& rows, std::size_t row, bool quotesAll);

// The place among `columns` of the one that a file's name for it means, whatever its case and
// spaces.
[[nodiscard]] std::optional<std::size_t> findColumnNamed(std::span<const Column> columns,
                                                         std::string_view name);

}  // namespace bennu
