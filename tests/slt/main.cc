// bennu_slt [--sealed] FILE...: runs each file on a database of its own, and reports every failing
// record. With --sealed it reads column segments, and fails if no query did.
#include "slt/reader.h"
#include "slt/runner.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <span>

namespace bennu::slt {
namespace {

bool runFile(const char* path, Sealing* sealing) {
  try {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot be read");
    const std::vector<Record> records = readRecords(file);
    if (records.empty()) throw std::runtime_error("has no records");

    const std::vector<Failure> failures = runRecords(records, sealing);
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

bool runFiles(std::span<char* const> paths, Sealing* sealing) {
  bool passes = true;
  for (const char* path : paths) {
    passes &= runFile(path, sealing);
    std::fflush(stdout);  // So that a crash in a later file does not lose this report.
  }
  return passes;
}

bool runFilesSealed(std::span<char* const> paths) {
  Sealing sealing;
  bool passes = runFiles(paths, &sealing);
  sealing.moment = Sealing::Moment::BeforeEachStatement;
  passes &= runFiles(paths, &sealing);
  const test::ScanCounts& counts = sealing.counts;
  fmt::println("Queries read {} chunks from segments, and {} rows of patches.", counts.fromSegments,
               counts.patchRows);
  return passes && counts.fromSegments > 0 && counts.patchRows > 0;
}

}  // namespace
}  // namespace bennu::slt

int main(int argc, char** argv) {
  const bool isSealed = argc > 1 && argv[1] == std::string_view("--sealed");
  const std::span<char* const> paths(argv + (isSealed ? 2 : 1), argv + argc);
  if (paths.empty()) {
    std::fputs("Usage: bennu_slt [--sealed] FILE...\n", stderr);
    return EXIT_FAILURE;
  }
  const bool passes =
      isSealed ? bennu::slt::runFilesSealed(paths) : bennu::slt::runFiles(paths, nullptr);
  return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
