// Random queries that mean the same in Bennu and in SQLite.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace bennu::test {

class QueryGenerator {
 public:
  explicit QueryGenerator(std::uint64_t seed) : random_(seed) {}

  // One way to keep the tables, which no answer may depend on.
  struct Configuration {
    std::vector<std::string> before;  // Statements for before the first half of the writes,
    std::vector<std::string> between;
    std::vector<std::string> after;  // and after the second.
    std::string properties;          // Of the database that is then queried.
  };

  // A query's rows are those that it has where a condition is true, where it is false and where it
  // is NULL.
  struct Split {
    std::string whole;
    std::string parts;
  };

  // The statements that make the tables in any engine.
  [[nodiscard]] static std::vector<std::string> plainTables();
  [[nodiscard]] Configuration configuration();
  [[nodiscard]] std::vector<std::string> writes();
  [[nodiscard]] Split split();
  // Its rows are in no order. It gives only whole numbers and text.
  [[nodiscard]] std::string query();

 private:
  // The aliases in sight. Each has the columns ID, A, B and S.
  using Aliases = std::vector<std::string>;

  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string oneOf(std::initializer_list<const char*> choices);
  std::string column(const Aliases& aliases);
  std::string number(const Aliases& aliases, int depth);
  std::string condition(const Aliases& aliases, int depth);
  std::string link(const Aliases& own, const Aliases& others);
  std::string aggregate(const Aliases& aliases);
  std::string window(const std::string& alias);
  std::string source(const Aliases& outer, int depth);
  // FROM and WHERE. It fills `own`.
  std::string rows(Aliases& own, const Aliases& outer, int depth, int maxTables);
  std::string oneColumn(const Aliases& outer, int depth);

  std::mt19937_64 random_;
  int aliasCount_ = 0;
};

}  // namespace bennu::test
