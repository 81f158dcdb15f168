// Generates random queries that mean the same in Bennu and in SQLite.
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

  // One way to store the tables. No query's answer may depend on it.
  struct Configuration {
    std::vector<std::string> before;  // The statements to run before the writes.
    // The statements to run part-way through the writes.
    std::vector<std::string> between;
    std::vector<std::string> after;  // The statements to run after the writes.
    std::string properties;  // The properties with which the database is opened for the queries.
  };

  // Two queries that must return the same rows. `parts` combines the rows of `whole` for which a
  // condition is true, those for which it is false, and those for which it is NULL.
  struct Split {
    std::string whole;
    std::string parts;
  };

  // Returns the statements that create the tables in any engine.
  [[nodiscard]] static std::vector<std::string> plainTables();
  [[nodiscard]] Configuration configuration();
  [[nodiscard]] std::vector<std::string> writes();
  [[nodiscard]] Split split();
  // Returns a query whose rows are in no particular order, and hold only integers and text.
  [[nodiscard]] std::string query();

 private:
  // The table aliases that are in scope. Each has the columns ID, A, B and S.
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
  // Returns the FROM and WHERE clauses, and adds their aliases to `own`.
  std::string rows(Aliases& own, const Aliases& outer, int depth, int maxTables);
  std::string oneColumn(const Aliases& outer, int depth);

  std::mt19937_64 random_;
  int aliasCount_ = 0;
};

}  // namespace bennu::test
