#include "engine/database/settings.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <re2/re2.h>
#include <array>

#include "base/common/error.h"
#include "base/common/name_suggestions.h"
#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/datetime_text.h"
#include "sql/parser/parser.h"
#include "storage/codec/row_value.h"

namespace bennu {
namespace {

constexpr std::size_t maxThreads = 1024;
constexpr std::size_t maxChunkRows = std::size_t{1} << 20;

struct Setting {
  std::string_view name;
  std::string_view value;
  std::string_view written;  // The value before whitespace was trimmed.

  [[noreturn]] void refuse(std::string_view wanted) const {
    fail(ErrorCode::BadProperty, "The property {} takes {}, not '{}'.", name, wanted,
         text::excerpt(written));
  }

  [[nodiscard]] bool is(std::string_view word) const {
    return text::equalsIgnoringCase(value, word);
  }

  [[nodiscard]] bool asBoolean() const {
    if (!is("true") && !is("false")) refuse("true or false");
    return is("true");
  }

  [[nodiscard]] std::uint32_t asNumber(std::string_view wanted) const {
    std::uint32_t number = 0;
    if (!absl::SimpleAtoi(value, &number)) refuse(wanted);
    return number;
  }

  [[nodiscard]] std::size_t asCount(std::size_t most) const {
    std::size_t count = 0;
    if (!absl::SimpleAtoi(value, &count) || count < 1 || count > most) {
      refuse(fmt::format("a number from 1 to {}", most));
    }
    return count;
  }

  [[nodiscard]] std::size_t asSize() const {
    constexpr auto units = std::to_array<std::string_view>({"B", "KB", "MB", "GB", "TB"});
    const std::size_t digits = std::min(value.find_first_not_of("0123456789. "), value.size());
    const std::string_view unit = digits == value.size() ? "B" : value.substr(digits);
    double size = 0;
    if (absl::SimpleAtod(value.substr(0, digits), &size)) {
      for (const std::string_view known : units) {
        if (text::equalsIgnoringCase(unit, known) && size >= 1 && size < 0x1p60) {
          return static_cast<std::size_t>(size);
        }
        size *= 1024;
      }
    }
    refuse("a size such as 512MB or 4GB");
  }

  [[nodiscard]] std::chrono::seconds asDuration() const {
    constexpr auto units =
        std::to_array<std::pair<const char*, std::int64_t>>({{"s|secs?|seconds?", 1},
                                                             {"m|mins?|minutes?", 60},
                                                             {"h|hours?", 3600},
                                                             {"d|days?", 86'400}});
    for (const auto& [spellings, seconds] : units) {
      std::int64_t count = 0;
      if (RE2::FullMatch(value, fmt::format(R"((?i)(\d{{1,9}}) *(?:{}))", spellings), &count) &&
          count * seconds > 1)
        return std::chrono::seconds(count * seconds);
    }
    refuse("a time of at least 2s, such as 30min, 12h or 7d");
  }

  [[nodiscard]] std::filesystem::path asFolder() const {
    if (value.empty() || value.find('\0') != std::string_view::npos || value.starts_with("~/"))
      refuse("the path of a folder");
    return std::filesystem::absolute(value).lexically_normal();
  }

  [[nodiscard]] BucketOptions& bucketOf(Settings& settings) const {
    if (!settings.bucket)
      fail(ErrorCode::BadProperty, "{}={} is only for a database in a bucket.", name,
           text::excerpt(value));
    return *settings.bucket;
  }
};

struct KnownProperty {
  std::string_view name;
  void (*apply)(Settings& settings, const Setting& setting);
};

void setTenant(Settings& settings, const Setting& setting) {
  // Treating an empty id as no tenant, or trimming an id, would let a connection see rows that are
  // not its own.
  if (setting.written.empty() || setting.written != setting.value)
    setting.refuse("an id with no spaces round it");
  settings.session.tenant = setting.value;
}

void setTime(Settings& settings, const Setting& setting) {
  std::int64_t time = 0;
  if (!absl::SimpleAtoi(setting.value, &time)) setting.refuse("milliseconds since 1970");
  if (time < 0) fail(ErrorCode::NegativeScn, "CurrentSCN cannot be negative.");
  if (time > latestWriteTime && time != INT64_MAX) setting.refuse("a time before the year 10889");
  settings.session.asOf = time == INT64_MAX ? std::nullopt : std::optional(time);
}

void setDurability(Settings& settings, const Setting& setting) {
  if (setting.is("remote")) {
    (void)setting.bucketOf(settings);
    settings.session.durability = Durability::Remote;
  } else if (setting.is("disk") || setting.is("process")) {
    settings.session.durability = setting.is("disk") ? Durability::Disk : Durability::Process;
  } else {
    setting.refuse(settings.bucket ? "remote, disk or process" : "disk or process");
  }
}

void setAsOf(Settings& settings, const Setting& setting) {
  BucketOptions& bucket = setting.bucketOf(settings);
  // Only the order of ISO 8601 is taken, because any other could be misread.
  if (RE2::PartialMatch(setting.value, R"(^\d{4}-)")) {
    try {
      bucket.asOf = calendar::toMillis(postgres::parseInstant(setting.value, TimeZone("UTC")));
      return;
    } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch): it is refused below.
    }
  }
  setting.refuse("a time in UTC such as 2026-03-01 10:00:00");
}

constexpr auto knownProperties = std::to_array<KnownProperty>({
    {"AutoCommit",
     [](Settings& all, const Setting& one) { all.session.autoCommit = one.asBoolean(); }},
    {"ReadOnly",
     [](Settings& all, const Setting& one) { all.session.isReadOnly = one.asBoolean(); }},
    {"Privileged",
     [](Settings& all, const Setting& one) {
       all.session.principal.isPrivileged = one.asBoolean();
     }},
    {"DefaultPrivileges",
     [](Settings& all, const Setting& one) {
       all.session.principal.hasDefaultPrivileges = one.asBoolean();
     }},
    {"User",
     [](Settings& all, const Setting& one) {
       if (one.written.empty()) one.refuse("a name");
       all.session.principal.user = one.written;
     }},
    {"Dialect",
     [](Settings& all, const Setting& one) {
       if (!one.is("phoenix") && !one.is("postgres")) one.refuse("phoenix or postgres");
       all.session.dialect = one.is("postgres") ? Dialect::Postgres : Dialect::Phoenix;
     }},
    {"PostgresClient",
     [](Settings& all, const Setting& one) { all.session.isPostgresClient = one.asBoolean(); }},
    {"DatabaseName",
     [](Settings& all, const Setting& one) { all.session.databaseName = one.written; }},
    {"Schema", [](Settings& all, const Setting& one) { all.session.schema = foldName(one.value); }},
    {"Durability", setDurability},
    {"Threads",
     [](Settings& all, const Setting& one) { all.engine.threads = one.asCount(maxThreads); }},
    {"CacheSize", [](Settings& all, const Setting& one) { all.engine.cacheBytes = one.asSize(); }},
    {"MemoryLimit",
     [](Settings& all, const Setting& one) { all.engine.memoryBytes = one.asSize(); }},
    {"ChunkRows",
     [](Settings& all, const Setting& one) { all.engine.chunkRows = one.asCount(maxChunkRows); }},
    {"UpsertBatchSize",
     [](Settings& all, const Setting& /*one*/) {
       all.session.warnings.emplace_back("UpsertBatchSize is ignored: a statement commits whole.");
     }},
    {"Metrics",
     [](Settings& all, const Setting& one) { all.engine.keepsMetrics = one.asBoolean(); }},
    {"Salvage", [](Settings& all, const Setting& one) { all.engine.salvages = one.asBoolean(); }},
    {"SlowMillis",
     [](Settings& all, const Setting& one) {
       all.engine.slowMillis = one.asNumber("a number of milliseconds");
     }},
    {"LockTimeout",
     [](Settings& all, const Setting& one) {
       all.session.lockTimeout =
           std::chrono::milliseconds(one.asNumber("a number of milliseconds"));
     }},
    {"OwnFamilies",
     [](Settings& all,
        const Setting& one) { all.engine.ownFamilies = one.asNumber("a number of stores"); }},
    {"TenantId", setTenant},
    {"CurrentSCN", setTime},
    {"FunctionPath",
     [](Settings& all, const Setting& one) { all.engine.functionFolder = one.asFolder(); }},
    {"AsOf", setAsOf},
    {"LocalFolder",
     [](Settings& all, const Setting& one) { one.bucketOf(all).localFolder = one.asFolder(); }},
    {"LocalCacheSize",
     [](Settings& all, const Setting& one) { one.bucketOf(all).cacheBytes = one.asSize(); }},
    {"TakeOver",
     [](Settings& all, const Setting& one) { one.bucketOf(all).takesOver = one.asBoolean(); }},
    {"Retention",
     [](Settings& all, const Setting& one) { one.bucketOf(all).retention = one.asDuration(); }},
    {"BucketTimeout",
     [](Settings& all,
        const Setting&
            one) { one.bucketOf(all).timeout = std::chrono::milliseconds(one.asCount(INT32_MAX)); }},
});

void applyOne(Settings& settings, std::string_view name, std::string_view value) {
  if (!text::isValidUtf8(name) || !text::isValidUtf8(value)) {
    fail(ErrorCode::BadProperty, "A property is not UTF-8.");
  }
  name = text::trimWhitespace(name);
  std::vector<std::string> names;
  for (const KnownProperty& known : knownProperties) {
    if (text::equalsIgnoringCase(name, known.name)) {
      return known.apply(settings, {known.name, text::trimWhitespace(value), value});
    }
    names.emplace_back(known.name);
  }
  fail(ErrorCode::BadProperty, "There is no property {}.{}", text::excerpt(name),
       didYouMean(name, names));
}

}  // namespace

Settings Settings::fromUrl(std::string_view url) {
  constexpr std::string_view scheme = "bennu:";
  const std::vector<std::string_view> parts = absl::StrSplit(url, ';');
  const std::string_view location = parts[0].substr(url.starts_with(scheme) ? scheme.size() : 0);
  const std::optional<std::string> bucket = checkedObjectUrl(location);
  // The URL is not repeated, because it may have a secret in it.
  if (!bucket && RE2::PartialMatch(location, R"(^\w+://)"))
    fail(ErrorCode::MalformedUrl,
         "The URL of a database in a bucket is bennu:s3://bucket/prefix. Its credentials and "
         "endpoint come from the AWS_* variables.");
  if (!url.starts_with(scheme) || parts[0] == scheme || url.find('\0') != std::string_view::npos) {
    fail(ErrorCode::MalformedUrl, "A URL is bennu:DIR[;Key=Value]... or bennu::memory:, not '{}'.",
         text::excerpt(url));
  }
  Settings settings;
  if (bucket) {
    settings.bucket = {.url = *bucket};
    settings.session.durability = Durability::Remote;
  } else if (location != ":memory:") {
    settings.directory = location;
  }
  for (const std::string_view part : std::span(parts).subspan(1)) {
    if (text::trimWhitespace(part).empty()) continue;
    const std::size_t equals = part.find('=');
    if (equals == std::string_view::npos) {
      fail(ErrorCode::MalformedUrl, "'{}' in the URL is not Key=Value.", text::excerpt(part));
    }
    applyOne(settings, part.substr(0, equals), part.substr(equals + 1));
  }
  return settings;
}

void Settings::apply(const Properties& properties) {
  for (const auto& [name, value] : properties) applyOne(*this, name, value);
  if (bucket && bucket->asOf) session.isReadOnly = true;
}

}  // namespace bennu
