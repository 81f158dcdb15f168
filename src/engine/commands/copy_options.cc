#include <absl/strings/match.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/common/name_suggestions.h"
#include "base/common/text.h"
#include "base/functions/date_pattern.h"
#include "engine/commands/copy.h"
#include "engine/statement/property.h"
#include "storage/kv/key_space.h"

namespace bennu {
namespace {

using Format = CopyOptions::Format;

char characterOf(const Property& option) {
  const std::string& text = option.text();
  if (text == "\\t" || option.word() == "TAB") return '\t';
  if (text.size() != 1 || text == "\n" || text == "\r")
    option.refuse("one character of ASCII, other than a line break");
  return text.front();
}

void setFormat(CopyOptions& options, const Property& option) {
  const std::string name = option.is("FORMAT") ? option.word() : option.name();
  if (name != "CSV" && name != "TSV" && name != "TEXT" && name != "PARQUET")
    option.refuse("CSV, TSV, TEXT or PARQUET");
  options = {.format = name == "PARQUET" ? Format::Parquet : Format::Csv,
             .compression = options.compression};
  if (name == "TSV") options.delimiter = '\t';
  if (name != "TEXT") return;
  options = {.format = Format::Text,
             .delimiter = '\t',
             .hasHeader = false,
             .nullText = "\\N",
             .binary = CopyOptions::Binary::Hex,
             .compression = options.compression};
}

void setEncoding(CopyOptions& options, const Property& option) {
  options.encoding = option.word() == "UTF8" || option.word() == "UTF-8" ? "" : option.text();
  // A suffix after a slash, as in //IGNORE, would silently drop or change characters.
  if (!options.encoding.empty() && (absl::StrContains(options.encoding, '/') ||
                                    !files::library().transcode(options.encoding, "UTF-8")))
    option.refuse(
        "the name of an encoding, such as 'latin1', 'windows-1252', 'GB18030' or 'UTF-16LE'");
}

void setBinary(CopyOptions& options, const Property& option) {
  constexpr auto names = std::to_array<std::string_view>({"BASE64", "HEX", "ASCII"});
  const auto* name = std::ranges::find(names, option.word());
  if (name == names.end()) option.refuse("BASE64, HEX or ASCII");
  options.binary = static_cast<CopyOptions::Binary>(name - names.begin());
}

void setCompression(CopyOptions& options, const Property& option) {
  options.compression = option.word() == "GZIP" ? "GZ" : option.word();
  if (options.format == Format::Parquet) {
    if (!isKnownCompression(options.compression)) option.refuse("NONE, LZ4, SNAPPY, GZIP or ZSTD");
  } else if (options.compression != "GZ" && options.compression != "NONE") {
    option.refuse("GZIP or NONE");
  }
}

DatePattern patternOf(const Property& option) {
  try {
    return DatePattern(option.text());
  } catch (const SQLException& error) {
    option.refuseHere(ErrorCode::BadProperty,
                      fmt::format("is not valid. {}", text::trimRight(error.getReason(), ".")));
  }
}

void setDatePattern(CopyOptions& options, const Property& option) {
  options.datePattern = option.text();
  if (absl::StrContains(options.datePattern, '%'))
    option.refuse("a pattern in letters, such as 'dd/MM/yyyy HH:mm'");
  const DatePattern pattern = patternOf(option);
  // A pattern with these gaps is of use for formatting, but would load wrong dates.
  const auto has = [&](std::string_view letters) { return pattern.hasAnyOf(letters); };
  if ((has("d") && !has("ML")) || (has("m") && !has("HhKk")) || (has("hK") && !has("a")))
    option.refuse(
        "a pattern such as 'dd/MM/yyyy HH:mm', where case matters: MM is the month and mm the "
        "minute, and hh needs a for AM or PM");
}

void setDecimalSeparator(CopyOptions& options, const Property& option) {
  if (option.text() != "." && option.text() != ",") option.refuse("'.' or ','");
  options.decimalSeparator = option.text().front();
}

// The kinds of COPY that an option applies to. Text means every format except Parquet.
enum class Use : std::uint8_t { Text, TextLoad, Any };

struct KnownOption {
  std::string_view name;
  Use use;
  void (*apply)(CopyOptions& options, const Property& option);
};

constexpr auto knownOptions = std::to_array<KnownOption>({
    {"HEADER", Use::Text,
     [](CopyOptions& all, const Property& one) { all.hasHeader = one.flag(); }},
    {"DELIMITER", Use::Text,
     [](CopyOptions& all, const Property& one) { all.delimiter = characterOf(one); }},
    {"QUOTE", Use::Text,
     [](CopyOptions& all, const Property& one) {
       all.quote = one.word().empty() ? '\0' : characterOf(one);
     }},
    {"ESCAPE", Use::Text,
     [](CopyOptions& all, const Property& one) { all.escape = characterOf(one); }},
    {"NULL", Use::Text,
     [](CopyOptions& all, const Property& one) {
       all.nullText = one.word().empty() ? "" : one.text();
     }},
    {"ENCODING", Use::Text, setEncoding},
    {"DATEFORMAT", Use::Text, setDatePattern},
    {"DECIMAL_SEPARATOR", Use::Text, setDecimalSeparator},
    {"BINARY_ENCODING", Use::Text, setBinary},
    {"POSTGRES", Use::Text,
     [](CopyOptions& all, const Property& one) { all.isForPostgres = one.flag(); }},
    {"THOUSANDS", Use::TextLoad,
     [](CopyOptions& all, const Property& one) { all.thousands = one.text(); }},
    {"ARRAY_SEPARATOR", Use::TextLoad,
     [](CopyOptions& all, const Property& one) { all.arraySeparator = one.text(); }},
    {"COMMENT", Use::TextLoad,
     [](CopyOptions& all, const Property& one) { all.comment = characterOf(one); }},
    {"SKIP", Use::TextLoad,
     [](CopyOptions& all, const Property& one) { all.skippedLines = one.number(0, INT64_MAX); }},
    {"SKIP_BAD_ROWS", Use::TextLoad,
     [](CopyOptions& all, const Property& one) { all.skipsBadRows = one.flag(); }},
    {"SPREADSHEET_SAFE", Use::Text,
     [](CopyOptions& all, const Property& one) { all.isSafeForSpreadsheets = one.flag(); }},
    {"COMPRESSION", Use::Any, setCompression},
    // PostgreSQL's loaders send FREEZE. It is only an optimisation there, so it is ignored here.
    {"FREEZE", Use::Any, [](CopyOptions& /*all*/, const Property& /*one*/) {}},
});

bool namesFormat(const Property& option) {
  return option.is("FORMAT") || option.is("CSV") || option.is("PARQUET");
}

void apply(CopyOptions& options, const Property& option, bool isLoad) {
  const auto* known = std::ranges::find(knownOptions, option.name(), &KnownOption::name);
  if (known == knownOptions.end()) {
    std::vector<std::string> names{"FORMAT"};
    for (const KnownOption& each : knownOptions) names.emplace_back(each.name);
    fail(ErrorCode::BadProperty, "COPY has no option {}.{}", text::excerpt(option.name()),
         didYouMean(option.name(), names));
  }
  if (known->use != Use::Any && options.format == Format::Parquet)
    option.refuseHere(ErrorCode::BadProperty, "has no meaning for Parquet");
  if (known->use == Use::TextLoad && !isLoad)
    option.refuseHere(ErrorCode::BadProperty, "is for COPY FROM");
  known->apply(options, option);
}

CopyOptions defaultsFor(const std::string& path, bool isLoad) {
  CopyOptions options;
  std::filesystem::path name = text::toUpperAscii(path);
  if (name.extension() == ".GZ") {
    options.compression = "GZ";
    name = name.stem();
  }
  std::error_code ignored;
  if (name.extension() == ".PARQUET" || (isLoad && std::filesystem::is_directory(path, ignored)))
    options.format = Format::Parquet;
  if (name.extension() == ".TSV" && !isLoad) options.delimiter = '\t';
  return options;
}

}  // namespace

CopyOptions copyOptionsOf(const CommandContext& context, const ast::Copy& copy,
                          const std::string& path) {
  CopyOptions options = defaultsFor(path, copy.isLoad);
  std::vector<Property> given;
  std::set<std::string> names;
  for (const auto& [name, value] : copy.options) {
    const Property& option = given.emplace_back(context, name, value ? &*value : nullptr);
    if (!names.insert(option.name()).second)
      option.refuseHere(ErrorCode::BadProperty, "is given twice");
    if (namesFormat(option)) setFormat(options, option);
  }
  for (const Property& option : given) {
    if (!namesFormat(option)) apply(options, option, copy.isLoad);
  }

  const auto refuseIf = [&](bool isWrong, std::string_view reason) {
    if (isWrong) failAt(copy.position, ErrorCode::BadProperty, "{}.", reason);
  };
  const char delimiter = options.delimiter.value_or(',');
  refuseIf(delimiter == options.quote || delimiter == options.escape,
           "DELIMITER must differ from QUOTE and ESCAPE");
  refuseIf(
      options.nullText.find_first_of({delimiter, options.quote, '\n', '\r'}) != std::string::npos,
      "NULL cannot hold the delimiter, the quote or a line break");
  refuseIf(options.thousands == std::string(1, options.decimalSeparator),
           "THOUSANDS must differ from DECIMAL_SEPARATOR");
  refuseIf(options.quote == '\0' && !copy.isLoad, "An export needs a QUOTE");
  refuseIf(!copy.isLoad && std::ranges::none_of(given, namesFormat) &&
               RE2::PartialMatch(
                   path, R"((?i)\.(jsonl?|ndjson|xlsx?|ods|xml|orc|avro|zip|zst|bz2|xz)(\.gz)?$)"),
           "An export is CSV, TSV or Parquet, and the path names another format. FORMAT CSV writes "
           "CSV there all the same");
  refuseIf(options.format == Format::Parquet && copy.isLoad && path.empty(),
           "Parquet is read from its end, and so from a file and not from STDIN");
  return options;
}

}  // namespace bennu
