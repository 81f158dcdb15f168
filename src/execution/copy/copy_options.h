// The options of a COPY statement.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "base/common/cancellation.h"
#include "base/types/postgres_text.h"
#include "storage/parquet/file_library.h"

namespace bennu {

class Load;
struct LoadTarget;

// The callbacks that STDIN and STDOUT stand for. Any of them may be empty.
struct CopyStreams {
  std::function<std::size_t(std::span<char>)> read;
  std::function<void(std::string_view)> write;
  // This is called before any data passes, once the statement has been checked.
  std::function<void(bool isLoad, bool isBinary, std::size_t columns)> start;
  // If this is set, STDIN stands for the rows that it opens, and not for bytes.
  std::function<std::unique_ptr<Load>(const LoadTarget&, const Cancellation&)> openRows;
};

struct CopyOptions {
  // Text is PostgreSQL's text format, which has tabs, no quotes, and backslash escapes.
  enum class Format : std::uint8_t { Csv, Text, Parquet, PostgresBinary, JsonLines, Arrow };
  enum class Binary : std::uint8_t { Base64, Hex, Ascii };

  Format format = Format::Csv;
  // A load detects the delimiter and the header if these two options are absent.
  std::optional<char> delimiter;
  std::optional<bool> hasHeader;
  char quote = '"';  // NUL means that fields are not quoted.
  std::optional<char> escape;
  std::optional<char> comment;  // A load skips the lines that start with this character.
  std::string encoding;         // Empty means UTF-8.
  std::string nullText;
  std::string datePattern;
  std::optional<bool> isDayFirst;  // The order of 01/02/2024, if the file itself has shown it.
  char decimalSeparator = '.';
  std::string thousands;
  std::string arraySeparator = ":";
  Binary binary = Binary::Base64;

  // If set, a load treats every line as a row.
  bool isForPostgres = false;
  // If set, the data has exactly PostgreSQL's form, and its values have this style. The options
  // below it apply only then.
  std::shared_ptr<const postgres::Style> postgresStyle;
  bool matchesHeader = false;
  // The columns that FORCE_QUOTE, FORCE_NULL and FORCE_NOT_NULL name. "*" stands for all.
  std::set<std::string> forceQuote;
  std::set<std::string> forceNull;
  std::set<std::string> forceNotNull;

  std::size_t skippedLines = 0;
  bool skipsBadRows = false;
  std::optional<bool> isSafeForSpreadsheets;
  std::string compression;  // GZ, or the name of a Parquet codec. Empty means the default.

  // Returns whether the format has typed columns, and so no options for text.
  [[nodiscard]] bool isColumnar() const {
    return format == Format::Parquet || format == Format::Arrow;
  }

  // Returns whether an export puts an apostrophe before a formula, and a load takes it off again.
  [[nodiscard]] bool guardsFormulas() const {
    return isSafeForSpreadsheets.value_or(format == Format::Csv && !isForPostgres);
  }

  [[nodiscard]] bool startsComment(const files::CsvField& first) const {
    return comment && !first.isQuoted && first.text.starts_with(*comment);
  }

  [[nodiscard]] files::CsvDialect dialectWith(char separator) const {
    if (format == Format::Text)
      return {.delimiter = separator, .quote = std::nullopt, .keepsEmptyLines = true};
    return {separator, quote == '\0' ? std::nullopt : std::optional(quote), escape, isForPostgres};
  }
};

// A load skips empty rows, so an export writes this mark in the first field of a row that has only
// NULLs.
inline constexpr std::string_view nullRowMark = "\\N";

}  // namespace bennu
