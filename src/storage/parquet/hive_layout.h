// Hive's folders, one level for each partition column, such as month=2024-01/region=EU.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/common/cancellation.h"
#include "storage/codec/file_record.h"

namespace bennu {

// What files and folders call a table or column: in lower case, unless its name needs quotes.
[[nodiscard]] std::string nameInFiles(const std::string& name);
// A name for the folder of a table's files, which no other table of the database has.
[[nodiscard]] std::string folderNameOf(const Table& table);

// The stored keys of one partition's rows start with this, and end with their row id.
[[nodiscard]] inline std::string_view partitionOf(std::string_view storedKey) {
  return storedKey.substr(0, storedKey.size() - sizeof(std::int64_t));
}
// The path, within the table's folder, of the partition that a row is in. Whatever its values, that
// has one level for each. Throws 9002 if one is too long for the name of a folder.
[[nodiscard]] std::string folderOfPartition(const Table& table, std::string_view storedKey);

// A file under another program's folder.
struct FoundFile {
  struct Level {
    std::string name;
    std::optional<std::string> value;
  };

  std::string path;           // Within the folder. Empty if that is itself the file.
  std::vector<Level> levels;  // Those of its path that are a name and a value.
  std::uint64_t bytes = 0;
};

[[nodiscard]] std::vector<FoundFile::Level> levelsOf(const std::filesystem::path& file);
// In the order of their paths, and without markers and hidden files. Throws 101 if there is no such
// folder.
[[nodiscard]] std::vector<FoundFile> findFiles(const std::string& folder,
                                               const Cancellation& cancellation);
// What a file's path gives a column. Absent if it has no level for it. Throws if that is no such
// value.
[[nodiscard]] std::optional<Value> valueInPath(const FoundFile& file, const Column& column);
// Those of an external table, in the order of their partitions. They have no count of rows.
[[nodiscard]] std::vector<FileRecord> listExternalFiles(const Table& table,
                                                        const Cancellation& cancellation);

}  // namespace bennu
