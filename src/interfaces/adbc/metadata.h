// The answers to ADBC's questions about the driver and the database's objects.
#pragma once

#include <bennu/arrow.h>

#include <cstdint>
#include <optional>
#include <span>

namespace bennu::adbc {

// Reports all that is known if there is no list of codes.
void getInfo(std::optional<std::span<const std::uint32_t>> codes, ArrowArrayStream* out);

void getTableTypes(ArrowArrayStream* out);

// The arguments of AdbcConnectionGetObjects. A null pointer selects everything.
struct ObjectFilter {
  int depth = 0;
  const char* catalog = nullptr;
  const char* schema = nullptr;
  const char* table = nullptr;
  const char** tableTypes = nullptr;  // A null pointer ends the list.
  const char* column = nullptr;
};

void getObjects(const Connection& connection, const ObjectFilter& filter, ArrowArrayStream* out);

}  // namespace bennu::adbc
