// Generates random transactions that mean the same in Bennu, PostgreSQL and SQLite.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace bennu::test {

// Every table has the key ID, the integers A, B, U and V, and the text PAD. Many of the statements
// are meant to fail. SQLite needs a function RPAD to run them.
class TransactionGenerator {
 public:
  // One statement, as each database spells it.
  struct Step {
    explicit Step(const std::string& sql) : bennu(sql), sqlite(sql) {}
    Step(std::string inBennu, std::string inSqlite)
        : bennu(std::move(inBennu)), sqlite(std::move(inSqlite)) {}

    std::string bennu;
    std::string sqlite;
  };

  // What the earlier statements have left.
  struct State {
    bool isInTransaction = false;
    std::vector<std::string> tables;
    std::vector<std::string> indexes;
  };

  // `width` is the length of each value of PAD.
  TransactionGenerator(std::uint64_t seed, int width) : random_(seed), width_(width) {}

  // Returns the statements that create and fill the first tables.
  [[nodiscard]] std::vector<Step> start();
  [[nodiscard]] Step next(const State& state);
  // Returns a condition that an index may serve.
  [[nodiscard]] std::string condition();

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string oneOf(const std::vector<std::string>& choices);
  std::string key();
  std::string keyOrNull();
  std::string uniqueValue();
  std::string pad();
  std::string rows(int count, bool hasUniqueValues);

  Step begin();
  Step savepoint();
  Step definition(const State& state);
  Step createLooseTable(const std::string& name);
  Step insert(const State& state);
  Step upsert(const std::string& table);
  Step change(const State& state);

  std::mt19937_64 random_;
  int width_;
  int indexCount_ = 0;
  std::vector<std::string> savepoints_;  // The names that this transaction has set at any time.
};

}  // namespace bennu::test
