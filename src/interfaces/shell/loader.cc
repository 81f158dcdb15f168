#include "interfaces/shell/loader.h"

#include "interfaces/shell/names.h"
#include "interfaces/shell/summary.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <stdexcept>

namespace bennu::shell {
namespace {

std::filesystem::path withoutGzip(const std::string& path) {
  const std::filesystem::path name = std::filesystem::path(path).filename();
  return absl::EndsWithIgnoreCase(path, ".gz") ? name.stem() : name;
}

std::string extensionOf(const std::string& path) {
  return absl::AsciiStrToLower(withoutGzip(path).extension().string());
}

// Returns the name of the file's format, or an empty name if it has delimiters.
std::string_view otherFormatOf(const std::string& path) {
  const std::string extension = extensionOf(path);
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") return "JSON";
  if (extension == ".arrow" || extension == ".arrows" || extension == ".feather" ||
      extension == ".ipc")
    return "Arrow";
  return extension == ".parquet" ? "Parquet" : "";
}

TableName tableFor(Connection& connection, const std::string& path, const LoadOptions& options) {
  if (!options.table.empty()) return findTable(connection, options.table);
  try {
    return findTable(connection, withoutGzip(path).stem().string());
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(
        fmt::format("{} Create it first, or name the table for {} with -t.", error.what(), path));
  }
}

}  // namespace

bool isDataFile(const std::string& path, const LoadOptions& options) {
  const std::string extension = extensionOf(path);
  return extension == ".csv" || extension == ".tsv" || !otherFormatOf(path).empty() ||
         (!options.table.empty() && extension != ".sql");
}

void loadFile(Shell& shell, const std::string& path, const LoadOptions& options) {
  const TableName table = tableFor(shell.connection(), path, options);
  std::string sql = "COPY " + table.toSql();
  std::map<std::string, std::string> given = options.copyOptions;
  if (absl::EqualsIgnoreCase(options.header, "in-line")) {
    given["HEADER"] = "TRUE";
  } else if (!options.header.empty()) {
    std::vector<std::string> columns;
    for (const std::string_view name : absl::StrSplit(options.header, ','))
      columns.push_back(formatColumn(shell.connection(), table, name));
    sql += fmt::format(" ({})", fmt::join(columns, ", "));
  }

  std::vector<std::string> binds;
  sql += path == "-" ? " FROM STDIN" : " FROM ?";
  if (path != "-") binds.push_back(path);
  std::vector<std::string> clauses;
  const std::string_view format = otherFormatOf(path);
  // One command may load files of several formats, and most options are for those with delimiters.
  std::erase_if(given, [&](const auto& option) {
    const bool suitsJson = option.first == "SKIP_BAD_ROWS" || option.first == "DATEFORMAT";
    return !format.empty() && !(format == "JSON" && suitsJson);
  });
  for (const auto& [name, value] : given) {
    clauses.push_back(name + " ?");
    binds.push_back(value);
  }
  if (!clauses.empty()) sql += fmt::format(" ({})", fmt::join(clauses, ", "));
  shell.execute(sql, binds, [&](std::int64_t count) {
    return fmt::format("{} Upsert complete. {} upserted", format.empty() ? "CSV" : format,
                       countOfRows(count));
  });
}

}  // namespace bennu::shell
