// What flags and !set choose.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace bennu::shell {

enum class Format : std::uint8_t { Table, Vertical, Csv, Tsv, Json };

[[nodiscard]] inline std::map<std::string, Format> formatsByName() {
  return {{"table", Format::Table},
          {"vertical", Format::Vertical},
          {"csv", Format::Csv},
          {"tsv", Format::Tsv},
          {"json", Format::Json}};
}

struct Settings {
  Format format = Format::Table;
  bool goesOnAfterErrors = false;
  bool showsTimes = false;
  bool showsProgress = true;
  bool usesColour = true;  // Where the output is a terminal.
  bool isSafeForSpreadsheets = false;
  std::size_t maxWidth = 0;  // Of a table. Zero is the window's, or else no limit.
  std::string nullText = "<null>";
  std::map<std::string, std::string> variables;  // By their names in lower case.

  // The others are for programs, and have nothing but rows.
  [[nodiscard]] bool isForPeople() const {
    return format == Format::Table || format == Format::Vertical;
  }
};

}  // namespace bennu::shell
