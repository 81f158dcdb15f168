// Helpers that the workloads share for running SQL on Bennu.
#pragma once

#include <bennu/bennu.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/answer.h"

namespace bench {

// Connects with the common cache size, Durability=process and autocommit on.
[[nodiscard]] bennu::Connection connect(const std::filesystem::path& directory);

[[nodiscard]] Answer answerOf(bennu::ResultSet results);

// Returns `path` as a string literal that both DuckDB and Bennu can read. Throws if the path has a
// backslash, which they read differently.
[[nodiscard]] std::string pathLiteral(const std::filesystem::path& path);

// Returns a query with a row for each N from 0 to `rows` - 1. Its columns are N and H, which is a
// hash of N. The query needs the table DIGITS, which digitsSql creates.
[[nodiscard]] std::string numbersSql(std::int64_t rows);
inline constexpr std::array<const char*, 2> digitsSql{
    "CREATE TABLE digits (d BIGINT)",
    "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)"};

}  // namespace bench
