#include "interfaces/shell/options.h"

#include <absl/strings/ascii.h>
#include <bennu/database.h>
#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <cstdlib>

namespace bennu::shell {
namespace {

// As in Phoenix's psql.py, a digit from 1 to 9 stands for the control character with that code.
std::string characterOf(const std::string& given) {
  const bool isDigit = given.size() == 1 && given[0] >= '1' && given[0] <= '9';
  return isDigit ? std::string(1, static_cast<char>(given[0] - '0')) : given;
}

void addLoadOptions(CLI::App& app, LoadOptions& load) {
  const std::string group = "Loading";
  const auto add = [&](const std::string& flags, const std::string& option, const std::string& help,
                       bool isCharacter = false) {
    const auto set = [&load, option, isCharacter](const std::string& value) {
      load.copyOptions[option] = isCharacter ? characterOf(value) : value;
    };
    app.add_option_function<std::string>(flags, set, help)->group(group);
  };
  app.add_option("-t,--table", load.table,
                 "The table to load. By default, the one that the file is named after")
      ->group(group);
  app.add_option("-h,--header", load.header,
                 "The file's columns, as A,B,C, or in-line. By default a header line is found")
      ->group(group);
  add("-d,--delimiter", "DELIMITER",
      "Between fields. By default it is found. \\t is a tab, and 1 to 9 are Ctrl-A to Ctrl-I",
      true);
  add("-q,--quote-character", "QUOTE", "Round a field; by default \"", true);
  add("-e,--escape-character", "ESCAPE",
      "Before a character that is to be taken as it is; by default none", true);
  add("-a,--array-separator", "ARRAY_SEPARATOR", "Between the elements of an array; by default :");
  add("-b,--binaryEncoding", "BINARY_ENCODING", "BASE64, which is the default, HEX or ASCII");
  add("--encoding", "ENCODING", "Of the text, such as latin1 or GB18030; by default UTF-8");
  add("--dateformat", "DATEFORMAT", "A pattern such as dd/MM/yyyy");
  add("--decimal-separator", "DECIMAL_SEPARATOR", "A point, which is the default, or a comma");
  add("--thousands", "THOUSANDS", "Between groups of three digits; by default none");
  add("--null", "NULL", "What stands for NULL; by default an empty field");
  add("--skip", "SKIP", "The number of lines to pass over at the top");
  CLI::Option* strict =
      app.add_flag("-s,--strict", "Stop at a bad row, and load nothing. This is the default")
          ->group(group);
  app.add_flag_callback(
         "--skip-bad-rows", [&load] { load.copyOptions["SKIP_BAD_ROWS"] = "TRUE"; },
         "Go on past bad rows, and list them")
      ->group(group)
      ->excludes(strict);
}

}  // namespace

std::variant<Options, Exit> parseOptions(int argc, char** argv) {
  const std::map<std::string, Format> formats = formatsByName();
  Options options;
  Settings& settings = options.settings;
  std::string format = "table";
  std::vector<std::string> variables;

  CLI::App app(
      "Runs SQL on a Bennu database and loads files into it, with autocommit on by default.",
      "bennu");
  app.footer(
      "With neither -c nor a FILE it is interactive, or reads a script if its input is no "
      "terminal.");
  app.set_help_flag("--help", "Print this help message and exit");
  app.set_version_flag("--version", fmt::format("bennu {}", version()));
  app.add_option("DIR", options.database,
                 "The database's directory, created if absent, or :memory:. Properties may follow "
                 "it, as in 'DIR;ReadOnly=true'")
      ->required();
  app.add_option("FILE", options.files,
                 "Scripts to run, and .csv, .tsv, .jsonl, .parquet or .arrow files to load, in "
                 "order. - is the standard input");
  app.add_option("-c,--command", options.commands, "Statements to run, after any files")
      ->allow_extra_args(false);
  app.add_option("--format", format, "How to print rows")
      ->transform(CLI::IsMember(formats, CLI::ignore_case))
      ->capture_default_str();
  const auto hasName = [](const std::string& pair) {
    return pair.find('=') - 1 < pair.size() ? "" : "it takes NAME=VALUE";
  };
  app.add_option("--var", variables, "NAME=VALUE, for ${var:NAME} in statements")
      ->allow_extra_args(false)
      ->check(hasName);
  app.add_flag("--force", settings.continuesAfterErrors,
               "Go on after an error; the exit status is still 1");
  app.add_flag("--timing", settings.showsTimes,
               "Say how long each statement took, as an interactive shell does");
  app.add_flag("--spreadsheet-safe,!--no-spreadsheet-safe", settings.isSafeForSpreadsheets,
               "In csv and tsv, put ' before text that a spreadsheet would take for a formula. It "
               "is on by default");
  addLoadOptions(app, options.load);

  try {
    if (argc == 2 && std::string_view(argv[1]) == "-h") throw CLI::CallForHelp();
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return Exit{app.exit(error) == 0 ? EXIT_SUCCESS : EXIT_FAILURE};
  }
  settings.format = formats.at(format);
  if (!settings.isSafeForSpreadsheets) options.load.copyOptions["SPREADSHEET_SAFE"] = "FALSE";
  for (const std::string& pair : variables)
    settings.variables[absl::AsciiStrToLower(pair.substr(0, pair.find('=')))] =
        pair.substr(pair.find('=') + 1);
  return options;
}

}  // namespace bennu::shell
