// Usage: bennu_slt [--sealed | --server | --bucket | --corpus] FILE...
//
// Runs each file on its own database, and reports every failing record. With --sealed, queries read
// column segments, and the run fails if no query did. With --server, statements go through
// PostgreSQL's protocol. With --bucket, the database is in a bucket. With --corpus, the files are
// in the original sqllogictest format.
#include "slt/corpus.h"
#include "slt/reader.h"
#include "slt/runner.h"

#include <bennu/files.h>
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <span>

namespace bennu::slt {
namespace {

// Runs one file, and returns the number of records and the failures.
using FileRunner = std::function<CorpusOutcome(std::istream& file)>;

FileRunner casesRunner(Sealing* sealing, Route route = Route::Library) {
  return [sealing, route](std::istream& file) {
    const std::vector<Record> records = readRecords(file);
    return CorpusOutcome{records.size(), runRecords(records, sealing, route)};
  };
}

bool runFile(const char* path, const FileRunner& run) {
  try {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot be read");
    const auto [records, failures] = run(file);
    if (records == 0) throw std::runtime_error("has no records");
    for (const Failure& failure : failures) {
      fmt::print("{}:{}: failed\n{}\nexpected: {}\nactual:   {}\n\n", path, failure.line,
                 failure.sql, failure.expected, failure.actual);
    }
    fmt::println("{}: {} of {} records passed", path, records - failures.size(), records);
    return failures.empty();
  } catch (const FormatError& error) {
    fmt::println("{}:{}: {}", path, error.line(), error.what());
  } catch (const std::exception& error) {
    fmt::println("{}: {}", path, error.what());
  }
  return false;
}

bool runFiles(std::span<char* const> paths, const FileRunner& run) {
  bool passes = true;
  for (const char* path : paths) {
    passes &= runFile(path, run);
    std::fflush(stdout);  // Flush now, so that a crash in a later file does not lose this report.
  }
  return passes;
}

bool runFilesSealed(std::span<char* const> paths) {
  Sealing sealing;
  bool passes = runFiles(paths, casesRunner(&sealing));
  sealing.moment = Sealing::Moment::BeforeEachStatement;
  passes &= runFiles(paths, casesRunner(&sealing));
  const test::ScanCounts& counts = sealing.counts;
  fmt::println("Queries read {} chunks from segments, and {} rows of patches.", counts.fromSegments,
               counts.patchRows);
  return passes && counts.fromSegments > 0 && counts.patchRows > 0;
}

}  // namespace
}  // namespace bennu::slt

int main(int argc, char** argv) {
  const std::string_view flag = argc > 1 ? argv[1] : "";
  const bool hasFlag =
      flag == "--sealed" || flag == "--server" || flag == "--bucket" || flag == "--corpus";
  const std::span<char* const> paths(argv + (hasFlag ? 2 : 1), argv + argc);
  if (paths.empty()) {
    std::fputs("Usage: bennu_slt [--sealed | --server | --bucket | --corpus] FILE...\n", stderr);
    return EXIT_FAILURE;
  }
  bennu::enableFiles();
  namespace slt = bennu::slt;
  slt::Route route = flag == "--server" ? slt::Route::Server : slt::Route::Library;
  if (flag == "--bucket") route = slt::Route::Bucket;
  const slt::FileRunner run =
      flag == "--corpus" ? slt::runCorpusFile : slt::casesRunner(nullptr, route);
  const bool passes = flag == "--sealed" ? slt::runFilesSealed(paths) : slt::runFiles(paths, run);
  return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
