#include "interfaces/server/session_commands.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

#include <algorithm>
#include <array>

#include "interfaces/server/message.h"
#include "interfaces/server/translation.h"

namespace bennu::server {
namespace {

struct Setting {
  enum class Kind : std::uint8_t {
    Applied,   // The value takes effect.
    Ignored,   // Any value is stored, but has no effect.
    Constant,  // Any value is accepted, but the client is warned that the setting is unchanged.
    Required,  // Any other value is rejected, because client and server would misread each other.
  };

  std::string_view name;
  std::string_view usual;
  Kind kind = Kind::Ignored;
  bool isReported = false;
};

using enum Setting::Kind;

constexpr auto knownSettings = std::to_array<Setting>({
    {"application_name", "", Ignored, true},
    {"bennu.insert_as_upsert", "off", Applied},
    {"bytea_output", "hex", Required},
    {"client_encoding", "UTF8", Required, true},
    {"client_min_messages", "notice"},
    {"DateStyle", "ISO, MDY", Constant, true},
    {"default_transaction_isolation", "read committed", Applied},
    {"default_transaction_read_only", "off", Applied, true},
    {"extra_float_digits", "1"},
    {"idle_in_transaction_session_timeout", "0", Constant},
    {"in_hot_standby", "off", Required, true},
    {"integer_datetimes", "on", Required, true},
    {"IntervalStyle", "postgres", Constant, true},
    {"lock_timeout", "0", Applied},
    {"search_path", "public", Applied},
    {"server_encoding", "UTF8", Required, true},
    {"server_version", postgresVersion, Required, true},
    {"server_version_num", "160000", Required},
    {"standard_conforming_strings", "on", Required, true},
    {"statement_timeout", "0", Applied},
    {"TimeZone", "UTC", Constant, true},
});

const Setting* findSetting(std::string_view name) {
  const auto* found = std::ranges::find_if(
      knownSettings, [&](const Setting& each) { return absl::EqualsIgnoreCase(each.name, name); });
  return found == knownSettings.end() ? nullptr : found;
}

const Setting& settingNamed(std::string_view name) {
  const Setting* setting = findSetting(name);
  if (!setting) refuse("42704", "There is no setting {} that a client may change.", name);
  return *setting;
}

[[noreturn]] void refuseValue(std::string_view name, std::string_view value) {
  refuse(states::badParameter, "{} cannot be '{}'.", name, value);
}

bool switchOf(std::string_view name, std::string_view value) {
  bool isOn = absl::EqualsIgnoreCase(value, "on");
  if (!isOn && !absl::EqualsIgnoreCase(value, "off") && !absl::SimpleAtob(value, &isOn))
    refuseValue(name, value);
  return isOn;
}

// Returns whether `value` is a way to write the setting's default. SQL_ASCII counts as UTF8,
// because it asks for the bytes unconverted.
bool matchesDefault(std::string_view value, const Setting& setting) {
  const std::string plain = absl::StrReplaceAll(
      absl::AsciiStrToUpper(value),
      {{"-", ""}, {"'", ""}, {"UNICODE", "UTF8"}, {"SQL_ASCII", "UTF8"}, {"TRUE", "ON"}});
  return absl::EqualsIgnoreCase(plain, setting.usual);
}

constexpr auto isolationNames = std::to_array<std::pair<std::string_view, Isolation>>(
    {{"read committed", Isolation::ReadCommitted},
     {"read uncommitted", Isolation::ReadCommitted},
     {"repeatable read", Isolation::RepeatableRead},
     {"serializable", Isolation::Serializable}});

// Returns a known level's name, which is then safe to put in SQL.
std::string_view isolationNamed(std::string_view setting, std::string_view value) {
  const auto* found = std::ranges::find_if(
      isolationNames, [&](const auto& each) { return absl::EqualsIgnoreCase(each.first, value); });
  if (found == isolationNames.end()) refuseValue(setting, value);
  return found->first;
}

std::chrono::milliseconds durationOf(const std::string& name, const std::string& value) {
  absl::Duration time;
  const bool hasUnit = !value.empty() && absl::ascii_isalpha(value.back());
  if (!absl::ParseDuration(
          absl::StrReplaceAll(hasUnit ? value : value + "ms", {{"min", "m"}, {" ", ""}}), &time) ||
      time < absl::ZeroDuration() || time > absl::Milliseconds(INT32_MAX))
    refuseValue(name, value);
  return absl::ToChronoMilliseconds(time);
}

void requireEnd(const TokenReader& next) {
  if (!next.isAtEnd()) refuse(states::syntax, "Syntax error at {}.", next.peek().text);
}

std::string takeName(TokenReader& next) {
  if (next.accept({"TIME", "ZONE"})) return "timezone";
  if (next.accept({"NAMES"})) return "client_encoding";
  if (next.accept({"SCHEMA"})) return "search_path";
  if (next.accept({"TRANSACTION", "ISOLATION", "LEVEL"})) return "transaction_isolation";
  std::string name = next.take().value();
  while (next.accept({"."})) name += '.' + next.take().value();
  return absl::AsciiStrToLower(name);
}

// Returns the first schema of a search_path, in the form that USE accepts.
std::string schemaOf(std::string_view path) {
  for (const std::vector<Token>& tokens : splitStatements(path)) {
    for (const Token& token : tokens) {
      if (token.value() == "$user" || token.is(",")) continue;
      const bool isName = token.kind == Token::Kind::Word || token.kind == Token::Kind::QuotedName;
      return isName && !absl::EqualsIgnoreCase(token.value(), "public") ? std::string(token.text)
                                                                        : "DEFAULT";
    }
  }
  return "DEFAULT";
}

}  // namespace

SessionCommands::SessionCommands(Connection& connection, std::string& out)
    : connection_(connection), out_(out) {}

void SessionCommands::start(const std::map<std::string, std::string>& settings) {
  for (const Setting& setting : knownSettings) {
    if (setting.isReported) MessageWriter(out_, 'S').text(setting.name).text(setting.usual);
  }
  for (const auto& [name, value] : settings) {
    if (settingNamed(name).kind != Constant) set(name, value);
  }
  initial_ = values_;
}

bool SessionCommands::handles(std::span<const Token> tokens) {
  TokenReader next(tokens);
  const bool isForEngine = next.accept({"SET", "TRANSACTION"}) ||
                           next.accept({"SET", "CONSTRAINTS"}) ||
                           next.accept({"SET", "SESSION", "CHARACTERISTICS"}) ||
                           next.accept({"SET", "LOCAL", "LOCK_TIMEOUT"});
  return !isForEngine &&
         tokens.front().isOneOf({"SET", "RESET", "DISCARD", "DEALLOCATE", "UNLISTEN"});
}

std::string SessionCommands::run(std::span<const Token> tokens) {
  TokenReader next(tokens);
  const Token first = next.take();
  if (first.is("DEALLOCATE")) return tokens.back().is("ALL") ? "DEALLOCATE ALL" : "DEALLOCATE";
  // Connection pools send this statement, and there is nothing here for it to undo.
  if (first.is("UNLISTEN")) return "UNLISTEN";
  if (first.is("SET")) {
    runSet(next);
    return "SET";
  }
  if (first.is("DISCARD")) return discard(next);
  const std::string name = takeName(next);
  requireEnd(next);
  name == "all"
      ? resetAll()
      : set(name, initial_.contains(name) ? initial_[name] : std::string(settingNamed(name).usual));
  return "RESET";
}

std::string SessionCommands::discard(TokenReader& next) {
  if (!next.peek().isOneOf({"ALL", "TEMP", "TEMPORARY", "PLANS", "SEQUENCES"}))
    refuse(states::syntax, "DISCARD takes ALL, TEMP, PLANS or SEQUENCES.");
  const Token what = next.take();
  requireEnd(next);
  if (what.is("ALL")) {
    connection_.execute("CLOSE ALL");
    resetAll();
  }
  if (!what.isOneOf({"PLANS", "SEQUENCES"})) connection_.execute("DISCARD TEMP");
  return what.is("ALL") ? "DISCARD ALL" : "DISCARD";
}

void SessionCommands::runSet(TokenReader& next) {
  if (next.accept({"LOCAL"}))
    refuse(states::notSupported, "SET LOCAL is supported only for lock_timeout.");
  if (next.accept({"SESSION", "AUTHORIZATION", "DEFAULT"})) return requireEnd(next);
  next.accept({"SESSION"});
  const std::string name = takeName(next);
  if (next.peek().isOneOf({"=", "TO"})) next.take();
  if (next.accept({"DEFAULT"})) return set(name, std::string(settingNamed(name).usual));
  std::string value;
  while (!next.isAtEnd()) {
    const Token part = next.take();
    value += part.kind == Token::Kind::String ? part.value() : std::string(part.text);
  }
  set(name, value);
}

void SessionCommands::set(const std::string& name, const std::string& value) {
  const Setting& setting = settingNamed(name);
  const std::string key = absl::AsciiStrToLower(name);
  if (setting.kind == Required && !matchesDefault(value, setting)) refuseValue(setting.name, value);
  if (setting.kind == Constant && !absl::StartsWithIgnoreCase(setting.usual, value))
    writeError(out_, "WARNING",
               ClientError("01000", fmt::format("{} stays {}.", setting.name, setting.usual)));
  if (setting.kind == Required || setting.kind == Constant) return;
  apply(key, value);
  values_[key] = value;
  if (setting.isReported) MessageWriter(out_, 'S').text(setting.name).text(value);
}

void SessionCommands::apply(const std::string& name, const std::string& value) {
  if (name == "bennu.insert_as_upsert" || name == "search_path") ++version_;
  if (name == "bennu.insert_as_upsert") makesUpserts_ = switchOf(name, value);
  const std::string setDefault = "SET SESSION CHARACTERISTICS AS TRANSACTION ";
  if (name == "default_transaction_isolation")
    connection_.execute(
        fmt::format("{}ISOLATION LEVEL {}", setDefault, isolationNamed(name, value)));
  if (name == "default_transaction_read_only")
    connection_.execute(setDefault + (switchOf(name, value) ? "READ ONLY" : "READ WRITE"));
  if (name == "search_path") connection_.execute("USE " + schemaOf(value));
  if (name == "lock_timeout") connection_.setLockTimeout(durationOf(name, value));
  if (name == "statement_timeout") timeout_ = durationOf(name, value);
}

void SessionCommands::resetAll() {
  for (const Setting& setting : knownSettings) {
    const std::string name = absl::AsciiStrToLower(setting.name);
    set(name, initial_.contains(name) ? initial_[name] : std::string(setting.usual));
  }
}

std::optional<std::string> SessionCommands::queryFor(std::span<const Token> tokens) const {
  TokenReader next(tokens);
  if (!next.accept({"SHOW"})) return std::nullopt;
  const std::string name = takeName(next);
  const Setting* setting = findSetting(name);
  std::string value;
  if (name == "transaction_isolation") {
    value = std::ranges::find_if(isolationNames, [&](const auto& each) {
              return each.second == connection_.getTransactionIsolation();
            })->first;
  } else if (name == "transaction_read_only") {
    value = connection_.isReadOnly() ? "on" : "off";
  } else if (setting) {
    value = values_.contains(name) ? values_.at(name) : std::string(setting->usual);
  } else {
    return std::nullopt;
  }
  requireEnd(next);
  return fmt::format("SELECT {} AS \"{}\"", engineLiteral(value), setting ? setting->name : name);
}

}  // namespace bennu::server
