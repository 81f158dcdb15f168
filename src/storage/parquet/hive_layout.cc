#include "storage/parquet/hive_layout.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/common/bytes.h"
#include "base/common/text.h"
#include "base/types/cast.h"
#include "base/types/key_codec.h"
#include "base/types/value_text.h"
#include "storage/bucket/paths.h"
#include "storage/codec/row_key.h"
#include "storage/parquet/lake_formats.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view nullFolder = "__HIVE_DEFAULT_PARTITION__";
constexpr std::size_t maxNameBytes = 255;

std::string escaped(std::string_view text) {
  constexpr std::string_view special = "\"#%'*/:=?\\{[]^\x7F";
  std::string result;
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    // Text that looks like a marker for NULL has its first byte escaped, so that it is not read
    // back as NULL.
    const bool looksNull =
        result.empty() && (text == nullFolder || text::equalsIgnoringCase(text, "NULL"));
    if (code < ' ' || looksNull || special.find(byte) != std::string_view::npos) {
      result += fmt::format("%{:02X}", code);
    } else {
      result += byte;
    }
  }
  return result;
}

std::string unescaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool isEscape = text.size() >= 3 && text[0] == '%' && absl::ascii_isxdigit(text[1]) &&
                          absl::ascii_isxdigit(text[2]);
    result += isEscape ? text::fromHex(text.substr(1, 2)) : std::string(1, text[0]);
    text.remove_prefix(isEscape ? 3 : 1);
  }
  return result;
}

// Formats a partition value as it appears in a folder name.
std::string formatPartitionValue(const Value& value, const DataType& type) {
  if (value.isNull()) return std::string(nullFolder);
  std::string text = toText(value, type);
  constexpr std::string_view midnight = " 00:00:00.000";
  if (type.id == TypeId::Date && text.ends_with(midnight))
    text.resize(text.size() - midnight.size());
  return escaped(text);
}

// Returns whether a directory entry should be ignored. Examples are _SUCCESS, _temporary,
// .part-0.crc and the markers that stand for folders on S3.
bool isIgnored(const std::string& name) {
  return name.starts_with('.') || name.ends_with("_$folder$") ||
         (name.starts_with('_') && name.find('=') == std::string::npos);
}

FoundFile describe(const fs::directory_entry& entry, const fs::path& folder) {
  const fs::path path = entry.path().lexically_relative(folder);
  return {path, levelsOf(path), entry.file_size()};
}

// One listing has the objects of every partition, so the folders are not visited one by one.
std::vector<FoundFile> findObjects(const std::string& folder) {
  const PathStatus status = inspectPath(folder);
  if (status.isFile()) return {{.bytes = status.size}};
  if (!status.exists())
    fail(ErrorCode::Io, "Cannot list {}: there is no such object or folder.", folder);
  // The listing shows the folder's own logs, but not those of a table that it is a part of.
  if (const std::string name = fs::path(folder).filename();
      name == "data" || name.find('=') != std::string::npos)
    requireOutsideLoggedTable(folder);

  std::vector<FoundFile> files;
  std::set<fs::path> suspects;
  for (const ObjectInfo& object : objectsBelow(folder)) {
    fs::path parent = folder;
    bool isHidden = false;
    for (const fs::path& level : fs::path(object.key)) {
      if (!isHidden && mayBeLog(level.native())) suspects.insert(parent);
      isHidden |= isIgnored(level);
      parent /= level;
    }
    if (!isHidden) files.push_back({object.key, levelsOf(object.key), object.size});
  }
  for (const fs::path& suspect : suspects) requireNoLogIn(suspect);
  return files;
}

}  // namespace

std::vector<FoundFile::Level> levelsOf(const fs::path& file) {
  std::vector<FoundFile::Level> levels;
  for (const fs::path& level : file.parent_path()) {
    const std::string_view name = level.native();
    const std::size_t sign = name.find('=');
    if (sign == std::string_view::npos) continue;
    const std::string_view value = name.substr(sign + 1);
    levels.push_back({unescaped(name.substr(0, sign)),
                      value == nullFolder ? std::nullopt : std::optional(unescaped(value))});
  }
  return levels;
}

std::optional<Value> valueInPath(const FoundFile& file, const Column& column) {
  const auto level = std::ranges::find_if(file.levels, [&](const FoundFile::Level& each) {
    return text::isValidUtf8(each.name) && text::toUpper(each.name) == text::toUpper(column.name);
  });
  if (level == file.levels.end()) return std::nullopt;
  const std::optional<std::string>& text = level->value;
  if (!text || (!column.type.isText() && (text->empty() || *text == "NULL"))) return Value();
  if (!text::isValidUtf8(*text)) fail(ErrorCode::IllegalData, "Its path is not UTF-8.");
  // Text uses an assignment cast, which rejects a value that is too long. An explicit cast would
  // truncate it.
  return applyCast({TypeId::Varchar, column.type,
                    column.type.isText() ? CastMode::Assignment : CastMode::Explicit, column.name},
                   Value(*text));
}

std::string nameInFiles(const std::string& name) {
  return quoteIfNeeded(name) == name ? text::toLower(name) : name;
}

std::string folderNameOf(const Table& table) {
  constexpr std::size_t maxLetters = 64;
  std::string name = absl::AsciiStrToLower(table.name.name.substr(0, maxLetters));
  std::erase_if(name, [](char byte) { return !absl::ascii_isalnum(byte) && byte != '_'; });
  // Other programs ignore names that start with an underscore.
  const std::string_view start = text::trimLeft(name, "_");
  return fmt::format("{}-{}", start.empty() ? "table" : start, table.id);
}

std::string folderOfPartition(const Table& table, std::string_view storedKey) {
  takeBytes(storedKey, keyPrefixSize(table.layout));
  fs::path folder;
  for (const KeyPart& part : table.partitionKey()) {
    const std::string& name = table.column(part.column).name;
    const std::string level = escaped(nameInFiles(name)) + '=' +
                              formatPartitionValue(readKeyPart(storedKey, part), part.type);
    if (level.size() > maxNameBytes) {
      fail(ErrorCode::LimitExceeded,
           "A value of the partition column {} needs a folder name of {} bytes, and the limit is "
           "{}.",
           quoteIfNeeded(name), level.size(), maxNameBytes);
    }
    folder /= level;
  }
  return folder;
}

std::vector<FoundFile> findFiles(const std::string& folder, const Cancellation& cancellation) {
  if (isObjectUrl(folder)) return findObjects(folder);
  std::vector<FoundFile> files;
  try {
    if (fs::is_regular_file(folder)) return {{.bytes = fs::file_size(folder)}};
    requireOutsideLoggedTable(folder);
    fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
    for (; entry != fs::end(entry); ++entry) {
      cancellation.check();
      if (isIgnored(entry->path().filename())) {
        entry.disable_recursion_pending();
      } else if (entry->is_directory()) {
        requireNoLogIn(entry->path());
      } else {
        files.push_back(describe(*entry, folder));
      }
    }
  } catch (const fs::filesystem_error& error) {
    fail(ErrorCode::Io, "Cannot list {}: {}.",
         error.path1().empty() ? folder : error.path1().string(), error.code().message());
  }
  std::ranges::sort(files, {}, &FoundFile::path);
  return files;
}

std::vector<FileRecord> listExternalFiles(const Table& table, const Cancellation& cancellation) {
  std::vector<FileRecord> records;
  RowKeyBuilder key;
  for (const FoundFile& file : findFiles(table.folder.root, cancellation)) {
    key.start(table.layout);
    try {
      for (const KeyPart& part : table.partitionKey()) {
        const Column& column = table.column(part.column);
        const std::optional<Value> value = valueInPath(file, column);
        if (!value)
          fail(ErrorCode::IllegalData, "Its path has no folder {}=.", nameInFiles(column.name));
        key.add(part, *value);
      }
    } catch (const SQLException& error) {
      fail(ErrorCode::Corruption, "The file {} is in no partition of {}. {}",
           (fs::path(table.folder.root) / file.path).string(), table.name.toSql(),
           error.getReason());
    }
    key.add(table.layout.key.back(), Value(std::ssize(records)));
    records.push_back({.location = {table.folder.root, file.path},
                       .first = std::string(key.finish()),
                       .bytes = file.bytes});
  }
  std::ranges::sort(records, {}, &FileRecord::first);
  return records;
}

}  // namespace bennu
