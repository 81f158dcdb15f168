#include "interfaces/shell/interactive.h"
#include "interfaces/shell/interrupts.h"
#include "interfaces/shell/options.h"
#include "interfaces/shell/terminal_text.h"

#include <bennu/kafka.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <system_error>
#include <vector>

namespace bennu::shell {
namespace {

// A step is a script to run, or the path of a data file to load.
using Step = std::variant<Script, std::string>;

// Reads the scripts and checks that the data files are readable. This happens before the database
// is opened, so that a mistyped file name neither creates a database nor leaves one half loaded.
std::vector<Step> readSteps(const Options& options) {
  const std::filesystem::path database = options.database;
  if ((database.extension() == ".csv" || database.extension() == ".sql") &&
      !std::filesystem::is_directory(database))
    throw std::runtime_error(
        "The first argument is the database's directory, and then come the files.");
  std::vector<Step> steps;
  for (const std::string& path : options.files) {
    if (!isDataFile(path, options.load)) {
      steps.emplace_back(path == "-" ? readStandardInput() : readScriptFile(path));
      continue;
    }
    const bool isPlain =
        path != "-" && !path.starts_with("s3://") && path.find_first_of("*?[") == std::string::npos;
    if (isPlain && ::access(path.c_str(), R_OK) != 0) {
      const int cause = errno;
      throw std::system_error(cause, std::generic_category(), "Cannot read " + path);
    }
    steps.emplace_back(path);
  }
  for (const std::string& command : options.commands)
    steps.emplace_back(Script{"<command>", command});
  if (steps.empty() && ::isatty(STDIN_FILENO) != 1) {
    steps.push_back(options.load.table.empty() ? Step(readStandardInput()) : Step("-"));
  }
  return steps;
}

// NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet.
void adaptToTerminal(Settings& settings) {
  const char* type = std::getenv("TERM");
  if (std::getenv("NO_COLOR") || (type && std::string_view(type) == "dumb"))
    settings.usesColour = false;
  // The ncurses library that ships with an installed shell would otherwise look for terminal
  // descriptions only under the path where it was built.
  ::setenv("TERMINFO_DIRS", "/etc/terminfo:/lib/terminfo:/usr/share/terminfo:", /*replace=*/0);
}
// NOLINTEND(concurrency-mt-unsafe)

int runShell(Options options) {
  const std::vector<Step> steps = readSteps(options);
  adaptToTerminal(options.settings);
  options.settings.showsTimes |= steps.empty();
  enableKafka();
  Shell shell(options.settings);
  shell.connect(options.database);
  catchInterrupts();
  if (steps.empty()) runInteractively(shell);

  bool hasSucceeded = true;
  for (const Step& step : steps) {
    const auto* script = std::get_if<Script>(&step);
    hasSucceeded &= script ? shell.run(*script) : shell.attempt("", {}, [&] {
      loadFile(shell, std::get<std::string>(step), options.load);
    });
    hasSucceeded &= !isInterrupted();
    if (!shell.shouldContinue(hasSucceeded)) break;
  }
  hasSucceeded &= shell.finish();

  // Writing buffered output can still fail here, for example on a full disk.
  shell.output().flush();
  return hasSucceeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace bennu::shell

int main(int argc, char** argv) {
  namespace shell = bennu::shell;
  try {
    auto parsed = shell::parseOptions(argc, argv);
    if (const auto* exit = std::get_if<shell::Exit>(&parsed)) return exit->status;
    return shell::runShell(std::get<shell::Options>(std::move(parsed)));
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fputs(("bennu: " + shell::printable(error.what()) + '\n').c_str(), stderr);
    return EXIT_FAILURE;
  }
}
