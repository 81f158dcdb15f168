// Converts between Python's objects and the values of parameters and results.
#pragma once

#include <bennu/dialect.h>
#include <bennu/statement.h>
#include <nanobind/nanobind.h>

#include <cstdint>
#include <string>

namespace bennu::python {

// A value in the text form of the PostgreSQL type that has this OID. bennu/_values.py reduces the
// rarer kinds of parameter to this or to a Timestamp.
struct TypedText {
  std::uint32_t type = 0;
  std::string text;
};

void bindValue(PreparedStatement& statement, int index, nanobind::handle value, Dialect dialect);

// `type` is the column's constant in Types.
[[nodiscard]] nanobind::object readValue(const ResultSet& row, int column, int type,
                                         Dialect dialect);

}  // namespace bennu::python
