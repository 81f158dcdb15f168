#include <absl/strings/match.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/common/name_suggestions.h"
#include "base/common/text.h"
#include "engine/commands/copy.h"
#include "engine/statement/property.h"
#include "storage/bucket/paths.h"
#include "storage/kv/key_space.h"

namespace bennu {
namespace {

using Format = CopyOptions::Format;

void setFormat(CopyOptions& options, std::string_view name) {
  options = {.compression = options.compression};
  if (name == "PARQUET") options.format = Format::Parquet;
  if (name == "ARROW") options.format = Format::Arrow;
  if (name == "JSONL" || name == "JSON") options.format = Format::JsonLines;
  if (name == "BINARY") options.format = Format::PostgresBinary;
  if (name == "TSV") options.delimiter = '\t';
  if (name != "TEXT") return;
  options = {.format = Format::Text,
             .delimiter = '\t',
             .hasHeader = false,
             .nullText = "\\N",
             .binary = CopyOptions::Binary::Hex,
             .compression = options.compression};
}

std::string formatNamedBy(const Property& option) {
  constexpr auto formats = std::to_array<std::string_view>(
      {"CSV", "TSV", "TEXT", "BINARY", "PARQUET", "JSONL", "JSON", "ARROW"});
  std::string name = option.is("FORMAT") ? option.word() : option.name();
  if (std::ranges::count(formats, name) == 0)
    option.refuse("CSV, TSV, TEXT, BINARY, PARQUET, JSONL or ARROW");
  return name;
}

// PostgreSQL spells some encodings in its own way. Returns an empty name for UTF-8.
std::string usualEncodingName(const Property& option) {
  std::string name = option.word();
  if (name == "UTF8" || name == "UTF-8" || name == "UNICODE" || name == "SQL_ASCII") return "";
  const bool isRespelled = RE2::Replace(&name, R"(^WIN(\d+)$)", R"(CP\1)") ||
                           RE2::Replace(&name, "^(KOI8|LATIN)([RU9])$", R"(\1-\2)") ||
                           RE2::Replace(&name, "^EUC_(..)$", R"(EUC-\1)") ||
                           RE2::Replace(&name, "^ISO_8859_", "ISO-8859-");
  return isRespelled ? name : option.text();
}

void setHeader(CopyOptions& options, const Property& option) {
  options.matchesHeader = option.word() == "MATCH";
  options.hasHeader = options.matchesHeader || option.flag();
}

void setEncoding(CopyOptions& options, const Property& option) {
  options.encoding = usualEncodingName(option);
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
  } else if (options.format == Format::Arrow) {
    if (options.compression != "NONE" && options.compression != "LZ4" &&
        options.compression != "ZSTD")
      option.refuse("NONE, LZ4 or ZSTD");
  } else if (options.compression != "GZ" && options.compression != "NONE") {
    option.refuse("GZIP or NONE");
  }
}

void setDatePattern(CopyOptions& options, const Property& option) {
  options.datePattern = option.datePattern();
}

void setDecimalSeparator(CopyOptions& options, const Property& option) {
  if (option.text() != "." && option.text() != ",") option.refuse("'.' or ','");
  options.decimalSeparator = option.text().front();
}

// The kinds of COPY that an option applies to. Text means CSV, TSV and TEXT.
enum class Use : std::uint8_t { Text, TextLoad, Any };

struct KnownOption {
  std::string_view name;
  Use use;
  void (*apply)(CopyOptions& options, const Property& option);
};

constexpr auto knownOptions = std::to_array<KnownOption>({
    {"HEADER", Use::Text, setHeader},
    {"DELIMITER", Use::Text,
     [](CopyOptions& all, const Property& one) { all.delimiter = one.character(); }},
    {"QUOTE", Use::Text,
     [](CopyOptions& all, const Property& one) {
       all.quote = one.word().empty() ? '\0' : one.character();
     }},
    {"ESCAPE", Use::Text,
     [](CopyOptions& all, const Property& one) { all.escape = one.character(); }},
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
     [](CopyOptions& all, const Property& one) { all.comment = one.character(); }},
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
  return option.is("FORMAT") || option.is("CSV") || option.is("PARQUET") || option.is("BINARY");
}

// Returns whether the option asks for something that PostgreSQL's COPY lacks.
bool isBennusOwn(const Property& option) {
  constexpr auto shared = std::to_array<std::string_view>(
      {"HEADER", "DELIMITER", "ESCAPE", "NULL", "ENCODING", "FREEZE", "POSTGRES", "COMPRESSION"});
  if (option.is("QUOTE")) return option.word().empty();
  return !namesFormat(option) && std::ranges::count(shared, option.name()) == 0;
}

// Returns the member for an option that takes a list of columns, or null for any other option.
std::set<std::string> CopyOptions::* columnListOf(const ast::Copy::Option& option) {
  const std::string name = text::toUpperAscii(option.name.text);
  if (name == "FORCE_QUOTE") return &CopyOptions::forceQuote;
  if (name == "FORCE_NULL") return &CopyOptions::forceNull;
  return name == "FORCE_NOT_NULL" ? &CopyOptions::forceNotNull : nullptr;
}

void setColumnList(CopyOptions& options, const CommandContext& context, const ast::Copy& copy,
                   const ast::Copy::Option& option) {
  const auto list = columnListOf(option);
  if (!option.value || !options.postgresStyle || options.format != Format::Csv ||
      copy.isLoad == (list == &CopyOptions::forceQuote))
    failAt(option.name.position, ErrorCode::NotSupported,
           "{} takes columns, and is for a COPY {} of PostgreSQL's CSV.", option.name.text,
           list == &CopyOptions::forceQuote ? "TO" : "FROM");
  const ast::Expression& value = *option.value;
  for (const ast::Expression& item :
       value.as<ast::Row>() ? std::span(value.arguments) : std::span(&value, 1)) {
    const auto* column = item.as<ast::ColumnName>();
    (options.*list)
        .insert(column ? column->name.text : Property(context, option.name, &item).text());
  }
}

// Starts from PostgreSQL's defaults, under which nothing is detected from the data.
void setPostgresDefaults(CopyOptions& options) {
  options.isForPostgres = true;
  options.hasHeader = false;
  options.delimiter = options.delimiter.value_or(',');
  options.binary = CopyOptions::Binary::Hex;
}

void apply(CopyOptions& options, const Property& option, bool isLoad) {
  const auto* known = std::ranges::find(knownOptions, option.name(), &KnownOption::name);
  if (known == knownOptions.end()) {
    std::vector<std::string> names{"FORMAT"};
    for (const KnownOption& each : knownOptions) names.emplace_back(each.name);
    fail(ErrorCode::BadProperty, "COPY has no option {}.{}", text::excerpt(option.name()),
         didYouMean(option.name(), names));
  }
  if (known->use != Use::Any && options.isColumnar())
    option.refuseHere(ErrorCode::BadProperty, options.format == Format::Arrow
                                                  ? "has no meaning for Arrow"
                                                  : "has no meaning for Parquet");
  constexpr auto forJsonLoads = std::to_array<std::string_view>(
      {"ENCODING", "DATEFORMAT", "BINARY_ENCODING", "SKIP", "SKIP_BAD_ROWS"});
  if (known->use != Use::Any && options.format == Format::JsonLines &&
      (!isLoad || std::ranges::count(forJsonLoads, known->name) == 0))
    option.refuseHere(ErrorCode::BadProperty, "has no meaning for JSON lines");
  if (known->use != Use::Any && options.format == Format::PostgresBinary)
    option.refuseHere(ErrorCode::BadProperty, "has no meaning for the binary format");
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
  if (name.extension() == ".PARQUET" || (isLoad && inspectPath(path).isFolder()))
    options.format = Format::Parquet;
  if (RE2::FullMatch(name.extension().string(), R"(\.(JSONL?|NDJSON))"))
    options.format = Format::JsonLines;
  if (RE2::FullMatch(name.extension().string(), R"(\.(ARROWS?|FEATHER|IPC))"))
    options.format = Format::Arrow;
  if (name.extension() == ".TSV" && !isLoad) options.delimiter = '\t';
  return options;
}

}  // namespace

CopyOptions copyOptionsOf(const CommandContext& context, const ast::Copy& copy,
                          const std::string& path) {
  CopyOptions options = defaultsFor(path, copy.isLoad);
  Session& session = context.session;
  // PostgreSQL has no path in FROM, whose statement is passed here as a COPY with no table.
  const bool followsPostgres =
      (copy.table || !copy.isLoad) &&
      (session.isPostgres() || (session.syntax().isPostgresClient && path.empty()));
  const auto isPostgresFormat = [&] {
    return followsPostgres && !options.isColumnar() && options.format != Format::JsonLines;
  };
  if (isPostgresFormat()) setFormat(options, "TEXT");

  std::vector<Property> given;
  std::set<std::string> names;
  for (const ast::Copy::Option& written : copy.options) {
    if (columnListOf(written)) continue;
    const Property& option =
        given.emplace_back(context, written.name, written.value ? &*written.value : nullptr);
    if (!names.insert(option.name()).second)
      option.refuseHere(ErrorCode::BadProperty, "is given twice");
    if (namesFormat(option)) setFormat(options, formatNamedBy(option));
  }
  if (options.format == Format::PostgresBinary || isPostgresFormat()) setPostgresDefaults(options);
  for (const Property& option : given) {
    if (!namesFormat(option)) apply(options, option, copy.isLoad);
  }
  // A load in Phoenix's dialect that only says POSTGRES still detects its header and its delimiter.
  const bool isDetected = copy.isLoad && !(options.hasHeader && options.delimiter);
  if (options.isForPostgres && !isDetected && std::ranges::none_of(given, isBennusOwn))
    options.postgresStyle = session.variables().state()->binding->style;
  for (const ast::Copy::Option& written : copy.options) {
    if (columnListOf(written)) setColumnList(options, context, copy, written);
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
  refuseIf(
      !copy.isLoad && std::ranges::none_of(given, namesFormat) &&
          RE2::PartialMatch(path, R"((?i)\.(xlsx?|ods|xml|orc|avro|zip|zst|bz2|xz)(\.gz)?$)"),
      "An export is CSV, TSV, JSON lines, Parquet or Arrow, and the path names another format. "
      "FORMAT CSV writes CSV there all the same");
  refuseIf(options.format == Format::Parquet && copy.isLoad && path.empty(),
           "Parquet is read from its end, and so from a file and not from STDIN");
  refuseIf(options.format == Format::Arrow && copy.isLoad && path.empty(),
           "Arrow is read from a file and not from STDIN");
  refuseIf(options.format == Format::Arrow && options.compression == "GZ",
           "An Arrow file takes COMPRESSION LZ4 or ZSTD, and not gzip");
  return options;
}

}  // namespace bennu
