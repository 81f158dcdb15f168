#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bennu::test {

// Generates random SQL for two tables that hold the same rows. Each statement has {table} in place
// of the table's name.
//
// SUBJECT has a random key (types, directions, NULLs and salt) and may have indexes. ORACLE has the
// same columns outside its key, and has no segments, so it answers every query with a plain scan,
// filter, hash and sort.
class TwinTables {
 public:
  struct Query {
    std::string sql;
    bool isOrdered = false;  // Whether the order of its rows is fully determined.
  };

  // `spread` is the number of values in the last key column, and so sets the size of the tables.
  TwinTables(std::uint64_t seed, int spread);

  // The statements from createTables(), upsert() and createIndex() name their own tables, and have
  // no {table}. If `partitions` is given, SUBJECT has that clause in place of any salt.
  [[nodiscard]] std::vector<std::string> createTables(std::string_view partitions = "");
  [[nodiscard]] std::vector<std::string> upsert(int rows);
  [[nodiscard]] std::string createIndex();

  [[nodiscard]] std::string updateOrDelete();
  [[nodiscard]] std::string alter();
  [[nodiscard]] Query query();

  [[nodiscard]] std::size_t below(std::size_t limit) { return random_() % limit; }
  [[nodiscard]] bool oneIn(std::size_t count) { return below(count) == 0; }

  struct Domain {
    std::string_view type;
    std::vector<std::string_view> stored;  // Distinct values that the type holds.
    std::vector<std::string_view> probes;  // Other values to compare the type with.
    bool isVariableWidth = false;
  };

 private:
  struct Column {
    std::string name;
    const Domain* domain = nullptr;  // This is null for the last key column, which counts from 0.
    bool isNullable = false;
    bool isDescending = false;
  };

  Column randomColumn(std::string name, bool isKey);
  const Column& anyColumn();
  std::string storedValue(const Column& column);
  std::string probe(const Column& column);
  std::string test(const Column& column);
  std::string rowTest();
  std::string predicate(int depth);
  std::string where();
  std::string orderBy(std::span<const Column> columns);
  std::string aggregates();

  std::mt19937_64 random_;
  int spread_;
  std::vector<Column> columns_;  // The key columns, followed by the other columns.
  std::size_t keySize_ = 0;
  int names_ = 0;
};

// Returns a statement from TwinTables with `table` in place of {table}.
[[nodiscard]] std::string onTable(std::string sql, std::string_view table);

}  // namespace bennu::test
