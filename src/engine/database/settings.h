// What a URL and its properties ask for.
#pragma once

#include <bennu/database.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/kv/storage.h"

namespace bennu {

// For the whole database. Whoever opens it sets these; what is absent takes its default.
struct EngineSettings {
  std::optional<std::size_t> threads;
  std::optional<std::size_t> cacheBytes;
  std::optional<std::size_t> memoryBytes;
  std::optional<std::size_t> chunkRows;
  std::optional<std::filesystem::path> functionFolder;
  std::optional<bool> keepsMetrics;
  bool salvages = false;
  std::optional<std::size_t> slowMillis;
};

struct SessionSettings {
  bool autoCommit = false;
  bool isReadOnly = false;
  bool isPrivileged = true;
  Durability durability = Durability::Disk;
  std::string schema;
  std::string tenant;
  std::optional<std::int64_t> asOf;   // CurrentSCN
  std::vector<std::string> warnings;  // About properties that were accepted and ignored.
};

struct Settings {
  std::optional<std::filesystem::path> directory;  // Absent for a database in memory.
  EngineSettings engine;
  SessionSettings session;

  // Throws 102 for a malformed URL.
  [[nodiscard]] static Settings fromUrl(std::string_view url);
  // Throws 9003 for an unknown property or a bad value.
  void apply(const Properties& properties);
};

}  // namespace bennu
