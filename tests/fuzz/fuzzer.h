// The entry point that each fuzzer includes in its one source file. Every input must produce a
// result or a SQLException.
#pragma once

#include <bennu/sql_exception.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bennu::test {

void tryInput(std::string_view input);

}  // namespace bennu::test

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) try {
  bennu::test::tryInput({reinterpret_cast<const char*>(bytes), size});
  return 0;
} catch (const bennu::SQLException&) {
  return 0;
}
