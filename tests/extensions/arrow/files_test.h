#pragma once

#include "support/child_process.h"
#include "support/database_test.h"

#include <bennu/files.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace bennu::test {

// Returns the sorted paths of the files under `folder` whose names contain `part`.
inline std::vector<std::filesystem::path> filesUnder(const std::filesystem::path& folder,
                                                     std::string_view part = ".parquet") {
  std::vector<std::filesystem::path> files;
  if (!std::filesystem::exists(folder)) return files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().filename().string().find(part) != std::string::npos)
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

// Runs `sql` in DuckDB, and returns its rows in the format of rowsOf().
inline Lines duckDb(const std::string& sql) {
  ChildProcess shell({BENNU_DUCKDB, "-no-init", "-batch", "-bail", "-list", "-noheader",
                      "-nullvalue", "NULL", "-c", sql});
  Lines lines;
  while (const std::optional<std::string> line = shell.readLine()) lines.push_back(*line);
  const ProcessResult result = shell.finish();
  EXPECT_EQ(result.status, 0) << result.err;
  return lines;
}

// A fixture with file support enabled, autocommit on, and a folder `outside` the database.
class FilesTest : public DatabaseTest {
 protected:
  FilesTest() {
    enableFiles();
    conn.setAutoCommit(true);
  }

  [[nodiscard]] std::string pathOf(std::string_view name) const { return outside.path() / name; }
  // Runs the statements of `script`, with the path of `outside` in place of each {0}.
  void run(std::string_view script) {
    given(fmt::format(fmt::runtime(script), outside.path().string()));
  }
  [[nodiscard]] std::vector<std::filesystem::path> ownFiles() const {
    return filesUnder(directory.path() / "files");
  }

  void reopen(const Properties& properties = {}) {
    conn.close();
    database.close();
    database = Database::open(directory.url() + ";Durability=process;AutoCommit=true", properties);
    conn = database.connect();
  }

  TemporaryDirectory outside;
};

}  // namespace bennu::test
