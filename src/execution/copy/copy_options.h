// What the options of a COPY ask for.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "storage/parquet/file_library.h"

namespace bennu {

// What STDIN and STDOUT stand for. Either may be empty.
struct CopyStreams {
  std::function<std::size_t(std::span<char>)> read;
  std::function<void(std::string_view)> write;
};

struct CopyOptions {
  // Text is PostgreSQL's: tabs, no quotes, and escapes that start with a backslash.
  enum class Format : std::uint8_t { Csv, Text, Parquet };
  enum class Binary : std::uint8_t { Base64, Hex, Ascii };

  Format format = Format::Csv;
  // A load works these two out if they are absent.
  std::optional<char> delimiter;
  std::optional<bool> hasHeader;
  char quote = '"';  // NUL for none.
  std::optional<char> escape;
  std::string encoding;  // Empty for UTF-8.
  std::string nullText;
  std::string datePattern;
  char decimalSeparator = '.';
  std::string thousands;
  std::string arraySeparator = ":";
  Binary binary = Binary::Base64;

  // Every line is a row, and an export spells values as PostgreSQL does.
  bool isForPostgres = false;

  std::size_t skippedLines = 0;
  bool skipsBadRows = false;
  bool isSafeForSpreadsheets = false;
  std::string compression;  // GZ, or a codec of Parquet's. Empty for the usual.

  [[nodiscard]] files::CsvDialect dialectWith(char separator) const {
    if (format == Format::Text)
      return {.delimiter = separator, .quote = std::nullopt, .keepsEmptyLines = true};
    return {separator, quote == '\0' ? std::nullopt : std::optional(quote), escape, isForPostgres};
  }
};

// An empty row is passed over, so one of only NULLs is written with this in its first field.
inline constexpr std::string_view nullRowMark = "\\N";

}  // namespace bennu
