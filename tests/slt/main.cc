// bennu_slt FILE...: runs each file on a database of its own, and reports every failing record.
#include "slt/reader.h"
#include "slt/runner.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <span>

namespace bennu::slt {
namespace {

bool runFile(const char* path) {
  try {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot be read");
    const std::vector<Record> records = readRecords(file);
    if (records.empty()) throw std::runtime_error("has no records");

    const std::vector<Failure> failures = runRecords(records);
    for (const Failure& failure : failures) {
      fmt::print("{}:{}: failed\n{}\nexpected: {}\nactual:   {}\n\n", path, failure.line,
                 failure.sql, failure.expected, failure.actual);
    }
    fmt::println("{}: {} of {} records passed", path, records.size() - failures.size(),
                 records.size());
    return failures.empty();
  } catch (const FormatError& error) {
    fmt::println("{}:{}: {}", path, error.line(), error.what());
  } catch (const std::exception& error) {
    fmt::println("{}: {}", path, error.what());
  }
  return false;
}

}  // namespace
}  // namespace bennu::slt

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("Usage: bennu_slt FILE...\n", stderr);
    return EXIT_FAILURE;
  }
  int status = EXIT_SUCCESS;
  for (const char* path : std::span(argv + 1, argv + argc)) {
    if (!bennu::slt::runFile(path)) status = EXIT_FAILURE;
    std::fflush(stdout);  // So that a crash in a later file does not lose this report.
  }
  return status;
}
