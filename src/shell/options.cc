#include "options.h"

#include <bennu/database.h>
#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <cstdlib>
#include <map>

namespace bennu::shell {

std::variant<Options, Exit> parseOptions(int argc, char** argv) {
  const std::map<std::string, Format> formats = {{"table", Format::Table}, {"csv", Format::Csv}};
  Options options;
  std::string format = "table";

  CLI::App app("Runs SQL on a Bennu database, with autocommit on.", "bennu");
  app.footer("With neither -c nor a FILE, the script is read from standard input.");
  app.set_version_flag("--version", fmt::format("bennu {}", version()));
  app.add_option("DIR", options.database,
                 "The database's directory, created if absent, or :memory:. "
                 "Properties may follow it, as in 'DIR;ReadOnly=true'")
      ->required();
  CLI::Option* files = app.add_option("FILE", options.files, "Scripts to run, in order");
  app.add_option("-c,--command", options.command, "Statements to run")->excludes(files);
  app.add_option("--format", format, "How to print rows")
      ->transform(CLI::IsMember(formats, CLI::ignore_case))
      ->capture_default_str();
  app.add_flag("--force", options.force, "Go on after an error; the exit status is still 1");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return Exit{app.exit(error) == 0 ? EXIT_SUCCESS : EXIT_FAILURE};
  }
  options.format = formats.at(format);
  return options;
}

}  // namespace bennu::shell
