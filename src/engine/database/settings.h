// The settings that a database URL and its properties specify.
#pragma once

#include <bennu/database.h>

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <bennu/dialect.h>
#include "base/schema/object_details.h"
#include "storage/bucket/bucket_directory.h"
#include "storage/kv/storage.h"

namespace bennu {

// The settings of the whole database, which are fixed when it is opened. An absent setting takes
// its default.
struct EngineSettings {
  std::optional<std::size_t> threads;
  std::optional<std::size_t> cacheBytes;
  std::optional<std::size_t> memoryBytes;
  std::optional<std::size_t> chunkRows;
  std::optional<std::size_t> ownFamilies;
  std::optional<std::filesystem::path> functionFolder;
  std::optional<bool> keepsMetrics;
  // Whether to open with a damaged log, and lose the commits after the damage.
  bool salvages = false;
  std::optional<std::size_t> slowMillis;
};

// The settings of one connection.
struct SessionSettings {
  bool autoCommit = false;
  bool isReadOnly = false;
  Principal principal;
  Dialect dialect = Dialect::Phoenix;
  bool isPostgresClient = false;  // See Syntax.
  std::string databaseName = "bennu";
  Durability durability = Durability::Disk;
  std::chrono::milliseconds lockTimeout{0};  // Zero means that a wait for a lock has no limit.
  std::string schema;                        // The schema that the connection starts in.
  std::string tenant;
  std::optional<std::int64_t> asOf;   // The CurrentSCN property, in milliseconds since 1970.
  std::vector<std::string> warnings;  // One for each property that was accepted but is ignored.
};

struct Settings {
  // Both of these are absent for a database in memory.
  std::optional<std::filesystem::path> directory;
  std::optional<BucketOptions> bucket;
  EngineSettings engine;
  SessionSettings session;

  // Throws MalformedUrl if `url` is malformed, and checks its properties as apply() does.
  [[nodiscard]] static Settings fromUrl(std::string_view url);
  // Throws BadProperty for an unknown property or a bad value.
  void apply(const Properties& properties);
};

}  // namespace bennu
