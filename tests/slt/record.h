// The records of a .slt file, as plain data. tests/cases/README.md describes the format.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace bennu::slt {

using Row = std::vector<std::string>;

struct ExpectSuccess {
  std::optional<std::int64_t> count;
};

struct ExpectError {
  std::optional<int> code;
};

struct ExpectRows {
  std::string types;  // One letter for each column: I, R or T.
  bool anyOrder = false;
  std::vector<Row> rows;
};

struct ExpectPlan {
  std::vector<std::string> present;
  std::vector<std::string> absent;
};

struct Reopen {};

struct UseConnection {
  std::string name;
  std::map<std::string, std::string> properties;
};

struct Record {
  using Action =
      std::variant<ExpectSuccess, ExpectError, ExpectRows, ExpectPlan, Reopen, UseConnection>;

  int line = 0;  // The line number of the heading, counting from 1.
  std::string sql;
  Action action;
};

}  // namespace bennu::slt
