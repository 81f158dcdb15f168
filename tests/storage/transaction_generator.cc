#include "storage/transaction_generator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bennu::test {
namespace {

constexpr int generatedKeys = 12;

std::string generatedTable(std::string_view name, std::string_view ofA, std::string_view ofB) {
  return fmt::format(
      "CREATE TABLE {} (id INTEGER PRIMARY KEY, a INTEGER {}, b INTEGER {}, u INTEGER UNIQUE, "
      "v INTEGER, pad VARCHAR)",
      name, ofA, ofB);
}

}  // namespace

std::string TransactionGenerator::oneOf(const std::vector<std::string>& choices) {
  return choices[random_() % choices.size()];
}

std::string TransactionGenerator::key() { return std::to_string(below(generatedKeys)); }

std::string TransactionGenerator::keyOrNull() { return below(3) == 0 ? "NULL" : key(); }

std::string TransactionGenerator::uniqueValue() {
  return below(3) == 0 ? "NULL" : std::to_string(below(2 * generatedKeys));
}

std::string TransactionGenerator::pad() {
  return fmt::format("RPAD('{}', {}, ' ')", below(1000), width_);
}

// The rows have distinct keys, because PostgreSQL refuses to update a row twice in one statement.
std::string TransactionGenerator::rows(int count, bool hasUniqueValues) {
  const int first = below(generatedKeys);
  std::vector<std::string> all;
  for (int row = 0; row < count; ++row) {
    const int id = (first + 5 * row) % generatedKeys;
    std::vector<std::string> values{std::to_string(id), keyOrNull(), keyOrNull(), pad()};
    if (hasUniqueValues) values.insert(values.end(), {uniqueValue(), uniqueValue()});
    all.push_back(fmt::format("({})", fmt::join(values, ", ")));
  }
  return fmt::format("(id, a, b, pad{}) VALUES {}", hasUniqueValues ? ", u, v" : "",
                     fmt::join(all, ", "));
}

std::string TransactionGenerator::condition() {
  const std::string column = oneOf({"id", "id", "a", "b", "u", "v"});
  const int value = below(generatedKeys);
  switch (below(6)) {
    case 0: return fmt::format("{} BETWEEN {} AND {}", column, value, value + 3);
    case 1: return fmt::format("{} IN ({}, {})", column, value, key());
    case 2: return below(2) == 0 ? column + " IS NULL" : fmt::format("{} > {}", column, value);
    default: return fmt::format("{} = {}", column, value);
  }
}

std::vector<TransactionGenerator::Step> TransactionGenerator::start() {
  std::vector<Step> steps{
      Step(generatedTable("parent", "CHECK (a < 14)", "")),
      Step(generatedTable("child", "REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE",
                          "REFERENCES child (id) ON DELETE SET NULL")),
      Step(generatedTable("keeper", "REFERENCES parent (id) ON DELETE RESTRICT",
                          "REFERENCES child (id) DEFERRABLE INITIALLY DEFERRED")),
      createLooseTable("loose0")};
  steps.emplace_back("INSERT INTO parent " + rows(generatedKeys, false));
  steps.emplace_back("INSERT INTO child " + rows(generatedKeys, false));
  return steps;
}

TransactionGenerator::Step TransactionGenerator::next(const State& state) {
  if (!state.isInTransaction && below(3) != 0) return begin();
  const int choice = below(100);
  if (state.isInTransaction && choice < 6) return Step(oneOf({"COMMIT", "COMMIT", "ROLLBACK"}));
  if (state.isInTransaction && choice < 26) return savepoint();
  if (choice < 40) return definition(state);
  return choice < 73 ? insert(state) : change(state);
}

// There is one writer, so the isolation level must make no difference.
TransactionGenerator::Step TransactionGenerator::begin() {
  savepoints_.clear();
  const std::string level = oneOf({"READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"});
  return Step(below(3) == 0 ? "BEGIN" : "BEGIN ISOLATION LEVEL " + level, "BEGIN");
}

// There are few names, so that savepoints often hide earlier ones.
TransactionGenerator::Step TransactionGenerator::savepoint() {
  if (savepoints_.empty() || below(2) == 0) {
    savepoints_.push_back(fmt::format("s{}", below(3)));
    return Step("SAVEPOINT " + savepoints_.back());
  }
  const std::string verb = oneOf({"ROLLBACK TO ", "ROLLBACK TO ", "RELEASE "});
  return Step(verb + oneOf(savepoints_));
}

// Nothing refers to a loose table. Only these are dropped and truncated, because SQLite does either
// to a referenced table, whereas PostgreSQL refuses.
TransactionGenerator::Step TransactionGenerator::createLooseTable(const std::string& name) {
  const std::string ofA = oneOf({"", "REFERENCES parent (id) ON DELETE CASCADE",
                                 "REFERENCES child (id) ON DELETE SET NULL ON UPDATE SET NULL"});
  return Step(generatedTable(name, ofA, oneOf({"", "CHECK (b <> 7)", "DEFAULT 3"})));
}

TransactionGenerator::Step TransactionGenerator::definition(const State& state) {
  const std::string table = oneOf(state.tables);
  const std::string loose = fmt::format("loose{}", below(3));
  const int number = below(3);
  switch (below(11)) {
    case 0:
    case 1: return createLooseTable(loose);
    case 2: return Step("DROP TABLE " + loose);
    case 3: return Step("TRUNCATE TABLE " + loose, "DELETE FROM " + loose);
    case 4: {
      const std::string other = fmt::format("loose{}", number);
      if (other == loose) return createLooseTable(loose);
      return Step(fmt::format("ALTER TABLE {} RENAME TO {}", loose, other));
    }
    case 5:
      return Step(
          fmt::format("ALTER TABLE {} ADD COLUMN c{} INTEGER DEFAULT {}", table, number, key()));
    case 6:
      return Step(
          fmt::format("ALTER TABLE {} RENAME COLUMN c{} TO c{}", table, number, number + 1));
    case 7: return Step(fmt::format("CREATE UNIQUE INDEX i{} ON {} (v)", ++indexCount_, table));
    case 8:
      if (!state.indexes.empty()) return Step("DROP INDEX " + oneOf(state.indexes));
      [[fallthrough]];
    default: {
      const std::string columns = oneOf({"a", "b", "v", "a, b", "b DESC, u"});
      return Step(fmt::format("CREATE INDEX i{} ON {} ({})", ++indexCount_, table, columns));
    }
  }
}

// The databases check uniqueness at different moments. So a statement that updates several rows
// never moves a value of ID, U or V from one row to another.
TransactionGenerator::Step TransactionGenerator::insert(const State& state) {
  const std::string table = oneOf(state.tables);
  const std::string into = "INSERT INTO " + table + " ";
  const int count = 1 + below(3);
  switch (below(8)) {
    case 0: return Step(into + rows(count, true));
    case 1: return Step(into + rows(count, true) + " ON CONFLICT DO NOTHING");
    case 2:
      return Step(fmt::format(
          "{}{} ON CONFLICT (id) DO UPDATE SET a = {}.b, b = excluded.b WHERE excluded.a > 2", into,
          rows(count, false), table));
    case 3: return Step(into + rows(1, true) + " ON CONFLICT (u) DO UPDATE SET v = excluded.v");
    case 4: {
      const std::string source = oneOf(state.tables);
      const std::string where = condition();
      const std::string onConflict = oneOf({"", " ON CONFLICT (id) DO NOTHING"});
      return Step(fmt::format("{}(id, a, pad) SELECT (id + {}) % {}, a, pad FROM {} WHERE {}{}",
                              into, count, generatedKeys, source, where, onConflict));
    }
    default: return upsert(table);
  }
}

TransactionGenerator::Step TransactionGenerator::upsert(const std::string& table) {
  const int count = 1 + below(4);
  const bool hasUniqueValues = count == 1;
  const std::string rest = fmt::format("INTO {} {}", table, rows(count, hasUniqueValues));
  std::string assignments = "a = excluded.a, b = excluded.b, pad = excluded.pad";
  if (hasUniqueValues) assignments += ", u = excluded.u, v = excluded.v";
  return Step("UPSERT " + rest,
              fmt::format("INSERT {} ON CONFLICT (id) DO UPDATE SET {}", rest, assignments));
}

TransactionGenerator::Step TransactionGenerator::change(const State& state) {
  const std::string table = oneOf(state.tables);
  if (below(3) == 0) return Step(fmt::format("DELETE FROM {} WHERE {}", table, condition()));
  if (below(4) == 0) return Step(fmt::format("UPDATE {} SET pad = {}", table, pad()));
  const std::string assignment =
      oneOf({"a = a + 3", "a = b, b = a", "id = " + key(), "a = " + keyOrNull(),
             "b = " + keyOrNull(), "u = " + uniqueValue(), "v = " + uniqueValue()});
  return Step(fmt::format("UPDATE {} SET {} WHERE {}", table, assignment, condition()));
}

}  // namespace bennu::test
