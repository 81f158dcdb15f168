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

  // The statements that make and fill the tables.
  [[nodiscard]] std::vector<std::string> tables();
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
  std::string rows(Aliases& own, const Aliases& outer, int depth, int mostTables);
  std::string oneColumn(const Aliases& outer, int depth);

  std::mt19937_64 random_;
  int aliasCount_ = 0;
};

}  // namespace bennu::test
