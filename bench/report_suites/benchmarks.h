// Runs a suite of reports, such as TPC-H, beside DuckDB. Both engines have their default settings.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "harness/suite.h"

namespace bench::report_suites {

// A folder that defines a suite. It has:
// - schema.sql, with a CREATE TABLE for each table. DuckDB gets the tables without their primary
// keys.
// - data/, with one file for each table, whose name starts with the table's. A file is Parquet, or
// text
//   with vertical bars between its fields.
// - queries/, with one query in each .sql file.
// - optionally, rewrite.sql, with statements that write some rows again with the same values.
struct Folder {
  std::string name;
  std::filesystem::path path;
  // If this is set, it fills data/ before the first load.
  std::function<void()> generate;
};

// The result holds the open databases, and must outlive the run.
[[nodiscard]] std::shared_ptr<void> addBenchmarks(Suite& suite, const Folder& folder,
                                                  const std::string& properties);

}  // namespace bench::report_suites
