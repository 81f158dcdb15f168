// Hive's folder layout, which has one level per partition column, as in month=2024-01/region=EU.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/common/cancellation.h"
#include "storage/codec/file_record.h"

namespace bennu {

// Returns the name of a table or column as files and folders use it. The name is in lower case,
// unless SQL needs it quoted.
[[nodiscard]] std::string nameInFiles(const std::string& name);
// Returns a name for the folder of a table's files. The name is unique within the database.
[[nodiscard]] std::string folderNameOf(const Table& table);

// Returns the key prefix that all rows of a partition share, which is the key without its row id.
[[nodiscard]] inline std::string_view partitionOf(std::string_view storedKey) {
  return storedKey.substr(0, storedKey.size() - sizeof(std::int64_t));
}
// Returns the path of a row's partition, relative to the table's folder. Values are escaped, so the
// path always has one level per partition column. Throws LimitExceeded if a level is too long for a
// folder name.
[[nodiscard]] std::string folderOfPartition(const Table& table, std::string_view storedKey);

// A file found in a folder that another program wrote.
struct FoundFile {
  struct Level {
    std::string name;
    std::optional<std::string> value;
  };

  // The path relative to the folder. It is empty if the folder's path names the file itself.
  std::string path;
  std::vector<Level> levels;  // The folders in the path that have the form name=value.
  std::uint64_t bytes = 0;
};

[[nodiscard]] std::vector<FoundFile::Level> levelsOf(const std::filesystem::path& file);
// Lists the files under `folder` in path order, without markers and hidden files. Throws Io if the
// folder does not exist or cannot be listed, and NotSupported if a log says which files are live.
[[nodiscard]] std::vector<FoundFile> findFiles(const std::string& folder,
                                               const Cancellation& cancellation);
// Returns the value that a file's path assigns to a column, or nullopt if the path has no level for
// the column. Throws if the text is not a valid value for the column.
[[nodiscard]] std::optional<Value> valueInPath(const FoundFile& file, const Column& column);
// Lists the files of an external table in partition order. The records have no row counts.
[[nodiscard]] std::vector<FileRecord> listExternalFiles(const Table& table,
                                                        const Cancellation& cancellation);

}  // namespace bennu
