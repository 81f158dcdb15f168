#include "engine/database/known_variables.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>
#include <re2/re2.h>
#include <algorithm>
#include <array>
#include <cmath>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/schema/postgres_names.h"
#include "base/types/datetime_text.h"
#include "base/types/postgres_text.h"
#include "base/types/postgres_zones.h"
#include "sql/parser/parser.h"

namespace bennu {
namespace {

using Variable = const KnownVariable&;

[[noreturn]] void refuseValue(Variable variable, std::string_view value, std::string_view wanted,
                              ErrorCode code = ErrorCode::BadProperty) {
  fail(code, "{} takes {}, not '{}'.", variable.name, wanted, text::excerpt(value));
}

std::string anyText(Variable /*variable*/, std::string_view value) { return std::string(value); }

std::string onOrOff(Variable variable, std::string_view value) {
  const std::optional<bool> isOn = postgres::parseBoolean(value);
  if (!isOn) refuseValue(variable, value, "on or off");
  return *isOn ? "on" : "off";
}

// With another value, PostgreSQL would do what Bennu does not.
std::string onlyUsual(Variable variable, std::string_view value) {
  const bool isSwitch = variable.usual == "on" || variable.usual == "off";
  if (!text::equalsIgnoringCase(isSwitch ? onOrOff(variable, value) : value, variable.usual))
    refuseValue(variable, value, fmt::format("only '{}'", variable.usual), ErrorCode::NotSupported);
  return std::string(variable.usual);
}

// SQL_ASCII asks for the bytes unconverted, and so means UTF-8 too.
std::string encodingName(Variable variable, std::string_view value) {
  return onlyUsual(
      variable,
      absl::StrReplaceAll(absl::AsciiStrToUpper(value),
                          {{"-", ""}, {"'", ""}, {"UNICODE", "UTF8"}, {"SQL_ASCII", "UTF8"}}));
}

std::string dateStyle(Variable variable, std::string_view value) {
  for (const std::string_view word :
       absl::StrSplit(value, absl::ByAnyChar(", "), absl::SkipEmpty())) {
    if (!text::equalsIgnoringCase(word, "ISO") && !text::equalsIgnoringCase(word, "MDY") &&
        !text::equalsIgnoringCase(word, "US"))
      return onlyUsual(variable, value);
  }
  return std::string(variable.usual);
}

std::string intervalStyle(Variable variable, std::string_view value) {
  return text::equalsIgnoringCase(value, "iso_8601") ? "iso_8601" : onlyUsual(variable, value);
}

std::string floatDigits(Variable variable, std::string_view value) {
  int digits = 0;
  if (!absl::SimpleAtoi(value, &digits) || digits < -15 || digits > 3)
    refuseValue(variable, value, "a number from -15 to 3");
  return std::to_string(digits);
}

std::optional<absl::Duration> parseDuration(std::string_view value) {
  const std::string text =
      absl::StrReplaceAll(absl::AsciiStrToLower(value), {{"min", "m"}, {" ", ""}});
  const bool hasUnit = !text.empty() && absl::ascii_isalpha(text.back());
  absl::Duration time;
  const bool isValid = absl::ParseDuration(hasUnit ? text : text + "ms", &time) &&
                       time >= absl::ZeroDuration() && time <= absl::Milliseconds(INT32_MAX);
  return isValid ? std::optional(absl::Ceil(time, absl::Milliseconds(1))) : std::nullopt;
}

std::string duration(Variable variable, std::string_view value) {
  if (!parseDuration(value)) refuseValue(variable, value, "milliseconds, or a time such as '2s'");
  const std::int64_t millis = durationIn(value).count();
  for (const auto& [unit, length] :
       {std::pair{"h", 3'600'000}, {"min", 60'000}, {"s", 1'000}, {"ms", 1}}) {
    if (millis > 0 && millis % length == 0) return fmt::format("{}{}", millis / length, unit);
  }
  return "0";
}

using NamedLevel = std::pair<std::string_view, Isolation>;

constexpr auto isolationLevels =
    std::to_array<NamedLevel>({{"read committed", Isolation::ReadCommitted},
                               {"read uncommitted", Isolation::ReadCommitted},
                               {"repeatable read", Isolation::RepeatableRead},
                               {"serializable", Isolation::Serializable}});

std::string isolationLevel(Variable variable, std::string_view value) {
  std::string level = absl::AsciiStrToLower(value);
  if (std::ranges::count(isolationLevels, level, &NamedLevel::first) == 0)
    refuseValue(variable, value, "an isolation level");
  return level;
}

// A plain number is the hours east of UTC, whereas the offset in a POSIX name counts westwards.
std::string timeZone(Variable /*variable*/, std::string_view value) {
  if (double hours = 0; absl::SimpleAtod(value, &hours) && std::abs(hours) < 24)
    return "UTC" + postgres::formatOffset(-std::llround(hours * 60) * 60);
  const std::string zone = postgres::zoneOfSession(value);
  return text::equalsIgnoringCase(zone, value) ? zone : text::toUpperAscii(value);
}

std::string searchPath(Variable /*variable*/, std::string_view value) {
  (void)schemasIn(value, "");
  return std::string(value);
}

constexpr std::string_view noEffect =
    "This tunes PostgreSQL, and changes no result. It has no effect.";

constexpr auto variables = std::to_array<KnownVariable>({
    {"application_name", "", anyText, "A name for the client.", true},
    {"bennu.insert_as_upsert", "off", onOrOff,
     "Whether INSERT and COPY overwrite a row whose key is there."},
    {"bytea_output", "hex", onlyUsual, "The text of bytes."},
    {"check_function_bodies", "on", onOrOff, noEffect},
    {"client_encoding", "UTF8", encodingName, "The encoding of text.", true},
    {"client_min_messages", "notice", anyText,
     "With the value error, the server sends no warnings."},
    {"DateStyle", "ISO, MDY", dateStyle, "The text of dates.", true},
    {"default_table_access_method", "heap", onlyUsual, noEffect},
    {"default_tablespace", "", onlyUsual, noEffect},
    {"default_transaction_deferrable", "off", onOrOff, noEffect},
    {"default_transaction_isolation", "read committed", isolationLevel,
     "The isolation level of later transactions."},
    {"default_transaction_read_only", "off", onOrOff, "Whether later transactions are read-only.",
     true},
    {"default_with_oids", "off", onlyUsual, noEffect},
    {"enable_bitmapscan", "on", onOrOff, noEffect},
    {"enable_hashagg", "on", onOrOff, noEffect},
    {"enable_hashjoin", "on", onOrOff, noEffect},
    {"enable_indexscan", "on", onOrOff, noEffect},
    {"enable_mergejoin", "on", onOrOff, noEffect},
    {"enable_nestloop", "on", onOrOff, noEffect},
    {"enable_seqscan", "on", onOrOff, noEffect},
    {"enable_sort", "on", onOrOff, noEffect},
    {"escape_string_warning", "on", onOrOff, noEffect},
    {"extra_float_digits", "1", floatDigits,
     "Above zero, floating-point numbers are written exactly."},
    {"idle_in_transaction_session_timeout", "0", duration,
     "The server ends a session that is idle in a transaction for this long."},
    {"idle_session_timeout", "0", duration,
     "The server ends a session that is idle outside a transaction for this long."},
    {"in_hot_standby", "off", nullptr, "Whether the server is a standby.", true},
    {"integer_datetimes", "on", nullptr, "Times are sent as integers.", true},
    {"IntervalStyle", "postgres", intervalStyle, "The text of intervals: postgres or iso_8601.",
     true},
    {"is_superuser", "off", nullptr, "Whether the connection is privileged.", true},
    {"jit", "off", onOrOff, noEffect},
    {"lc_collate", "C", nullptr, "Text sorts by code point."},
    {"lc_ctype", "C.UTF-8", nullptr, "Letters are those of Unicode."},
    {"lc_messages", "C", anyText, "Messages are always in English."},
    {"lock_timeout", "0", duration, "The longest wait for one lock."},
    {"maintenance_work_mem", "64MB", anyText, noEffect},
    {"max_identifier_length", "63", nullptr,
     "The length to which tools cut names. Bennu accepts longer ones."},
    {"max_index_keys", "64", nullptr, "The most columns of a key."},
    {"plan_cache_mode", "auto", anyText, noEffect},
    {"role", "none", onlyUsual, "A session cannot take another role."},
    {"row_security", "on", onOrOff, noEffect},
    {"search_path", "\"$user\", public", searchPath,
     "The schemas in which unqualified names are looked for."},
    {"server_encoding", "UTF8", nullptr, "The encoding of stored text.", true},
    {"server_version", "15.0 (Bennu)", nullptr,
     "The version of PostgreSQL whose catalog Bennu has.", true},
    {"server_version_num", "150000", nullptr, "That version as a number."},
    {"session_authorization", "", nullptr, "The user.", true},
    {"session_replication_role", "origin", onlyUsual, "Foreign keys are always enforced."},
    {"standard_conforming_strings", "on", onlyUsual,
     "A backslash in a string is an ordinary character.", true},
    {"statement_timeout", "0", duration, "The longest time that a statement may take."},
    {"synchronize_seqscans", "on", onOrOff, noEffect},
    {"synchronous_commit", "on", anyText, "The property Durability decides when a commit returns."},
    {"TimeZone", "UTC", timeZone, "The zone in which times are read and written.", true},
    {"transaction_deferrable", "off", onOrOff, noEffect},
    {"transaction_isolation", "read committed", isolationLevel,
     "The isolation level of this transaction."},
    {"transaction_read_only", "off", onOrOff, "Whether this transaction is read-only."},
    {"transaction_timeout", "0", onlyUsual, "A transaction has no time limit."},
    {"work_mem", "4MB", anyText, noEffect},
    {"xmloption", "content", anyText, noEffect},
});

}  // namespace

std::span<const KnownVariable> knownVariables() { return variables; }

const KnownVariable* findVariable(std::string_view name) {
  const auto* found = std::ranges::find_if(
      variables, [&](Variable each) { return text::equalsIgnoringCase(each.name, name); });
  return found == variables.end() ? nullptr : found;
}

std::chrono::milliseconds durationIn(std::string_view value) {
  return absl::ToChronoMilliseconds(parseDuration(value).value());
}

std::vector<std::string> schemasIn(std::string_view searchPath, const std::string& user) {
  static const LazyRE2 entry = {R"re(\s*((?:"[^"]*")+|[^\s,"]+)\s*(?:,|$))re"};
  std::vector<std::string> schemas;
  for (std::string_view rest = text::trimWhitespace(searchPath); !rest.empty();) {
    std::string_view spelling;
    if (!RE2::Consume(&rest, *entry, &spelling))
      fail(ErrorCode::BadProperty, "search_path takes a list of schemas, not '{}'.",
           text::excerpt(searchPath));
    const std::string shown = postgres::swapCase(foldName(spelling, Dialect::Postgres));
    if (const std::string& name = shown == "$user" ? user : shown; !name.empty())
      schemas.push_back(postgres::storedSchema(name));
  }
  return schemas;
}

Isolation isolationIn(std::string_view value) {
  return std::ranges::find(isolationLevels, value, &NamedLevel::first)->second;
}

std::string nameOfLevel(Isolation level) {
  return std::string(std::ranges::find(isolationLevels, level, &NamedLevel::second)->first);
}

}  // namespace bennu
