// What the workloads share in speaking SQL to Bennu.
#pragma once

#include <bennu/bennu.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/answer.h"

namespace bench {

// With the common cache size, Durability=process and auto-commit.
[[nodiscard]] bennu::Connection connect(const std::filesystem::path& directory);

[[nodiscard]] Answer answerOf(bennu::ResultSet results);

// In quotes, as DuckDB and Bennu both read it. Throws if it holds a backslash, where they differ.
[[nodiscard]] std::string pathLiteral(const std::filesystem::path& path);

// A query with a row for each N from 0 up to `rows`, and H, which scatters N. It needs a table
// DIGITS.
[[nodiscard]] std::string numbersSql(std::int64_t rows);
inline constexpr std::array<const char*, 2> digitsSql{
    "CREATE TABLE digits (d BIGINT)",
    "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)"};

}  // namespace bench
