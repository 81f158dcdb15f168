#include "interfaces/shell/commands.h"

#include "interfaces/shell/names.h"
#include "interfaces/shell/terminal_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <bennu/database.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace bennu::shell {
namespace {

using Argument = const std::string&;
using Pairs = std::vector<std::pair<std::string, std::string>>;

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw std::invalid_argument(fmt::format(format, std::forward<Args>(args)...));
}

bool switchOf(Argument word) {
  bool isOn = absl::EqualsIgnoreCase(word, "on");
  if (!isOn && !absl::EqualsIgnoreCase(word, "off") && !absl::SimpleAtob(word, &isOn))
    refuse("Give on or off, not '{}'.", word);
  return isOn;
}

std::string wordFor(bool isOn) { return isOn ? "on" : "off"; }

// Prints names and values as the result of a query, so that they appear in the current format.
void printPairs(Shell& shell, const Pairs& pairs) {
  const std::vector<std::string_view> rows(pairs.size(), "(?, ?)");
  PreparedStatement values = shell.connection().prepareStatement(
      fmt::format("SELECT * FROM (VALUES {}) pairs (name, value)", fmt::join(rows, ", ")));
  int bind = 0;
  for (const auto& [name, value] : pairs) {
    values.setString(++bind, name);
    values.setString(++bind, value);
  }
  shell.print(values.executeQuery());
}

void showTables(Shell& shell, Argument pattern) {
  const std::string wanted = pattern.empty() ? "%" : absl::AsciiStrToUpper(pattern);
  shell.print(shell.connection().getMetaData().getTables({}, {}, wanted),
              {"TABLE_SCHEM", "TABLE_NAME", "TABLE_TYPE"});
}

void showColumns(Shell& shell, Argument name) {
  const TableName table = findTable(shell.connection(), name);
  shell.print(shell.connection().getMetaData().getColumns({}, patternFor(table.schema),
                                                          patternFor(table.name)),
              {"COLUMN_NAME", "TYPE_NAME", "COLUMN_SIZE", "DECIMAL_DIGITS", "IS_NULLABLE",
               "KEY_SEQ", "COLUMN_FAMILY", "COLUMN_DEF"});
}

void describe(Shell& shell, Argument name) {
  absl::EqualsIgnoreCase(name, "tables") ? showTables(shell, "") : showColumns(shell, name);
}

void showKey(Shell& shell, Argument name) {
  const TableName table = findTable(shell.connection(), name);
  shell.print(shell.connection().getMetaData().getPrimaryKeys({}, table.schema, table.name),
              {"TABLE_NAME", "COLUMN_NAME", "KEY_SEQ", "ASC_OR_DESC", "PK_NAME"});
}

void showIndexes(Shell& shell, Argument name) {
  const DatabaseMetaData catalog = shell.connection().getMetaData();
  const TableName table = name.empty() ? TableName() : findTable(shell.connection(), name);
  shell.print(
      name.empty() ? catalog.getIndexInfo() : catalog.getIndexInfo({}, table.schema, table.name),
      {"TABLE_NAME", "INDEX_NAME", "COLUMN_NAME", "ORDINAL_POSITION", "ASC_OR_DESC", "NON_UNIQUE",
       "INDEX_STATE", "FILTER_CONDITION"});
}

constexpr auto isolationLevels = std::to_array<std::pair<std::string_view, Isolation>>(
    {{"READ_COMMITTED", Isolation::ReadCommitted},
     {"REPEATABLE_READ", Isolation::RepeatableRead},
     {"SERIALIZABLE", Isolation::Serializable}});

std::string isolationOf(Shell& shell) {
  const Isolation level = shell.connection().getTransactionIsolation();
  return fmt::format("TRANSACTION_{}", std::ranges::find_if(isolationLevels, [&](const auto& each) {
                                         return each.second == level;
                                       })->first);
}

void showDatabase(Shell& shell, Argument /*none*/) {
  printPairs(shell, {{"product", "Bennu"},
                     {"version", std::string(version())},
                     {"database", printable(shell.database())},
                     {"autocommit", wordFor(shell.connection().getAutoCommit())},
                     {"isolation", isolationOf(shell)}});
}

void setAutoCommit(Shell& shell, Argument word) {
  if (!word.empty()) shell.connection().setAutoCommit(switchOf(word));
  shell.say(fmt::format("Autocommit is {}.", wordFor(shell.connection().getAutoCommit())));
}

void setIsolation(Shell& shell, Argument given) {
  std::string name = absl::AsciiStrToUpper(given);
  std::ranges::replace(name, ' ', '_');
  const std::string_view level = absl::StripPrefix(name, "TRANSACTION_");
  const auto* known =
      std::ranges::find_if(isolationLevels, [&](const auto& each) { return each.first == level; });
  if (known != isolationLevels.end()) {
    shell.connection().setTransactionIsolation(known->second);
  } else if (!level.empty()) {
    refuse("The levels are READ_COMMITTED, REPEATABLE_READ and SERIALIZABLE, not '{}'.", given);
  }
  shell.say(fmt::format("The isolation is {}.", isolationOf(shell)));
}

void setFormat(Shell& shell, Argument name) {
  const std::map<std::string, Format> formats = formatsByName();
  const auto format = formats.find(absl::AsciiStrToLower(name));
  if (format == formats.end())
    refuse("The formats are table, vertical, csv, tsv and json, not '{}'.", name);
  shell.settings().format = format->second;
}

constexpr auto switches = std::to_array<std::pair<std::string_view, bool Settings::*>>(
    {{"color", &Settings::usesColour},
     {"force", &Settings::continuesAfterErrors},
     {"progress", &Settings::showsProgress},
     {"spreadsheetsafe", &Settings::isSafeForSpreadsheets},
     {"timing", &Settings::showsTimes}});

void showSettings(Shell& shell) {
  const Settings& settings = shell.settings();
  Pairs pairs{{"maxwidth", std::to_string(settings.maxWidth)},
              {"nullvalue", printable(settings.nullText)}};
  for (const auto& [name, format] : formatsByName()) {
    if (format == settings.format) pairs.emplace_back("outputformat", name);
  }
  for (const auto& [name, member] : switches) pairs.emplace_back(name, wordFor(settings.*member));
  for (const auto& [name, value] : settings.variables)
    pairs.emplace_back(printable("var:" + name), printable(value));
  std::ranges::sort(pairs);
  printPairs(shell, pairs);
}

void set(Shell& shell, Argument words) {
  if (words.empty()) return showSettings(shell);
  const std::size_t end = std::min(words.find_first_of(" \t="), words.size());
  std::string name = absl::AsciiStrToLower(words.substr(0, end));
  const std::string value(
      absl::StripAsciiWhitespace(std::string_view(words).substr(std::min(end + 1, words.size()))));
  if (name == "showelapsedtime") name = "timing";
  Settings& settings = shell.settings();
  if (const auto* known =
          std::ranges::find(switches, name, [](const auto& each) { return each.first; });
      known != switches.end()) {
    settings.*known->second = switchOf(value);
  } else if (name.starts_with("var:")) {
    settings.variables[name.substr(4)] = value;
  } else if (name == "outputformat") {
    setFormat(shell, value);
  } else if (name == "nullvalue") {
    settings.nullText = value;
  } else if (name != "maxwidth") {
    refuse("There is no setting '{}'. !set lists them.", name);
  } else if (std::size_t width = 0; absl::SimpleAtoi(value, &width)) {
    settings.maxWidth = width;
  } else {
    refuse("maxwidth takes a number of columns, or 0 for the window's, not '{}'.", value);
  }
}

void record(Shell& shell, Argument path) {
  Output& output = shell.output();
  if (!output.isRecording() && path.empty())
    refuse("Nothing is being recorded. !record FILE starts.");
  if (output.isRecording()) output.stopRecording();
  shell.say(path.empty() ? "The recording has ended."
                         : fmt::format("Recording to {}. !record ends that.", path));
  if (!path.empty()) output.startRecording(path);
}

void showHistory(Shell& shell, Argument /*none*/) {
  std::size_t number = 0;
  for (const std::string& entry : shell.history())
    shell.output().write(fmt::format("{:4}  {}\n", ++number, printable(entry)));
}

void showHelp(Shell& shell, Argument none);

struct Command {
  std::string_view name;
  std::string_view argument;  // The argument's name, in square brackets if it is optional.
  std::string_view help;
  void (*run)(Shell& shell, Argument argument);
};

constexpr auto commands = std::to_array<Command>({
    {"autocommit", "[on|off]", "Commit each statement, or wait for !commit", setAutoCommit},
    {"columns", "TABLE", "List a table's columns", showColumns},
    {"commit", "", "Store the pending writes",
     [](Shell& shell, Argument) {
       shell.connection().commit();
       shell.say("Committed.");
     }},
    {"connect", "DIR", "Go over to another database",
     [](Shell& shell, Argument database) { shell.connect(database); }},
    {"dbinfo", "", "Describe the database and the connection", showDatabase},
    {"describe", "TABLE", "The same as !columns", describe},
    {"help", "", "Show this", showHelp},
    {"history", "", "List what has been typed", showHistory},
    {"indexes", "[TABLE]", "List indexes", showIndexes},
    {"isolation", "[LEVEL]", "READ_COMMITTED, REPEATABLE_READ or SERIALIZABLE", setIsolation},
    {"outputformat", "FORMAT", "table, vertical, csv, tsv or json", setFormat},
    {"primarykeys", "TABLE", "List a table's key columns", showKey},
    {"quit", "", "Leave. Pending writes are rolled back",
     [](Shell& shell, Argument) { shell.quit(); }},
    {"record", "[FILE]", "Copy all output to a file, or stop that", record},
    {"rollback", "", "Drop the pending writes",
     [](Shell& shell, Argument) {
       shell.connection().rollback();
       shell.say("Rolled back.");
     }},
    {"run", "FILE", "Run a script",
     [](Shell& shell, Argument path) {
       if (!shell.run(readScriptFile(path))) throw ReportedFailure();
     }},
    {"schemas", "", "List schemas",
     [](Shell& shell, Argument) {
       shell.print(shell.connection().getMetaData().getSchemas(), {"TABLE_SCHEM"});
     }},
    {"set", "[NAME VALUE]", "List the settings, or change one or a var:NAME", set},
    {"tables", "[PATTERN]", "List tables, views and indexes", showTables},
    {"typeinfo", "", "List the types",
     [](Shell& shell, Argument) {
       shell.print(shell.connection().getMetaData().getTypeInfo(),
                   {"TYPE_NAME", "DATA_TYPE", "PRECISION", "CREATE_PARAMS"});
     }},
});

void showHelp(Shell& shell, Argument /*none*/) {
  for (const Command& command : commands)
    shell.output().write(fmt::format(
        "{:<23}{}\n", fmt::format("!{} {}", command.name, command.argument), command.help));
  shell.output().write(
      "\nSQL ends with a semicolon. Tab completes, Ctrl-C cancels and Ctrl-D leaves.\n");
}

const Command& findCommand(std::string_view word) {
  std::vector<std::string_view> matches;
  for (const Command& command : commands) {
    if (command.name.starts_with(word == "exit" ? "quit" : word)) matches.push_back(command.name);
  }
  if (matches.empty() || word.empty()) refuse("There is no command !{}. !help lists them.", word);
  if (matches.size() > 1) refuse("!{} could be !{}.", word, fmt::join(matches, " or !"));
  return *std::ranges::find(commands, matches.front(), &Command::name);
}

}  // namespace

void runCommand(Shell& shell, std::string_view line) {
  line = absl::StripAsciiWhitespace(
      absl::StripSuffix(absl::StripAsciiWhitespace(line).substr(1), ";"));
  const std::size_t end = std::min(line.find_first_of(" \t"), line.size());
  const Command& command = findCommand(absl::AsciiStrToLower(line.substr(0, end)));
  std::string_view argument = absl::StripAsciiWhitespace(line.substr(end));
  if (argument.size() > 1 && (argument.front() == '\'' || argument.front() == '"') &&
      argument.back() == argument.front())
    argument = argument.substr(1, argument.size() - 2);
  if (argument.empty() != command.argument.empty() && !command.argument.starts_with('[') &&
      command.name != "help")
    refuse("Write it as !{} {}", command.name, command.argument);
  command.run(shell, std::string(argument));
}

std::vector<std::string> commandNames() {
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back('!' + std::string(command.name));
  return names;
}

}  // namespace bennu::shell
