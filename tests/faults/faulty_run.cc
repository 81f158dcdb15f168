#include "faults/faulty_run.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "support/child_process.h"

namespace bennu::test {

namespace fs = std::filesystem;

FaultyRun::Outcome FaultyRun::run(std::span<const std::string> steps) const {
  if (!folder.native().starts_with("s3://")) fs::create_directories(folder);
  ChildProcess child({BENNU_FAULTY, folder, properties, fault, std::to_string(call),
                      countsOpening ? "open" : "run"},
                     fmt::to_string(fmt::join(steps, "\n")));
  Outcome outcome;
  while (const std::optional<std::string> line = child.readLine()) {
    if (line == "no fault") {
      outcome.hasFaultCome = false;
    } else if (line == "writable") {
      outcome.isWritableAgain = true;
    } else {
      outcome.steps.push_back(*line);
    }
  }
  const ProcessResult result = child.finish();
  EXPECT_THAT(result.status, testing::AnyOf(0, 2, -SIGKILL)) << result.err;
  outcome.hasThrown = result.status == 2;
  outcome.errors = result.err;
  if (const fs::path survivors = folder.string() + ".after"; fs::exists(survivors)) {
    fs::remove_all(folder);
    fs::rename(survivors, folder);
  }
  return outcome;
}

void copyFolder(const fs::path& from, const fs::path& to) {
  const auto listFiles = [&] {
    return std::set<fs::path>(fs::recursive_directory_iterator(from), {});
  };
  // If the database is open, a compaction may replace files during the copy.
  for (int triesLeft = 20; triesLeft > 0; --triesLeft) {
    const std::set<fs::path> files = listFiles();
    std::error_code error;
    fs::remove_all(to);
    fs::copy(from, to, fs::copy_options::recursive, error);
    if (!error && listFiles() == files) return;
  }
  FAIL() << "Cannot copy " << from;
}

}  // namespace bennu::test
