// The shell's settings, which command-line flags and !set change.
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
  bool continuesAfterErrors = false;
  bool showsTimes = false;
  bool showsProgress = true;
  bool usesColour = true;  // Colour is used only if the output is a terminal.
  bool isSafeForSpreadsheets = true;
  // The maximum width of a table. Zero means the terminal's width, or no limit without a terminal.
  std::size_t maxWidth = 0;
  std::string nullText = "<null>";
  std::map<std::string, std::string> variables;  // The keys are the names in lower case.

  // Returns whether the format is meant for people. The other formats are meant for programs, and
  // contain nothing but rows.
  [[nodiscard]] bool isHumanReadable() const {
    return format == Format::Table || format == Format::Vertical;
  }
};

}  // namespace bennu::shell
