#include "diagnostics.h"
#include "options.h"
#include "printer.h"
#include "script_runner.h"
#include "script_source.h"

#include <bennu/database.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <system_error>
#include <vector>

namespace bennu::shell {
namespace {

std::vector<Script> readScripts(const Options& options) {
  std::vector<Script> scripts;
  if (options.command) scripts.push_back({.name = "<command>", .text = *options.command});
  for (const std::string& path : options.files) scripts.push_back(readScriptFile(path));
  if (scripts.empty()) scripts.push_back(readStandardInput());
  return scripts;
}

// Buffered output can fail as late as this, on a full disk.
void finishOutput() {
  if (std::fflush(stdout) == 0 && !std::ferror(stdout)) return;
  throw std::system_error(errno, std::generic_category(), "Cannot write the results");
}

int runShell(const Options& options) {
  // Read first, so that a mistyped file name neither creates a database nor half fills one.
  const std::vector<Script> scripts = readScripts(options);

  Connection connection = DriverManager::getConnection("bennu:" + options.database);
  connection.setAutoCommit(true);
  const std::unique_ptr<Printer> printer = makePrinter(options.format, stdout);
  ScriptRunner runner(connection, *printer, options.force);

  int status = EXIT_SUCCESS;
  for (const Script& script : scripts) {
    if (runner.run(script)) continue;
    status = EXIT_FAILURE;
    if (!options.force) break;
  }
  finishOutput();
  return status;
}

}  // namespace
}  // namespace bennu::shell

int main(int argc, char** argv) {
  namespace shell = bennu::shell;
  try {
    const auto parsed = shell::parseOptions(argc, argv);
    if (const auto* exit = std::get_if<shell::Exit>(&parsed)) return exit->status;
    return shell::runShell(std::get<shell::Options>(parsed));
  } catch (const std::exception& error) {
    shell::reportFailure("bennu", error.what());
    return EXIT_FAILURE;
  }
}
