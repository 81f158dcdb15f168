// Decodes messages that each hold a JSON object, whose members are named after columns.
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <algorithm>

#include "base/types/calendar.h"
#include "base/types/value_text.h"
#include "engine/pipelines/json_fields.h"

namespace bennu {
namespace {

// A number with nine or more digits before its point is a count since 1970. A shorter one may be a
// date, as 20240131 is.
std::optional<std::string> timeOfCount(std::string_view number) {
  constexpr std::int64_t leastCount = 100'000'000;
  constexpr std::int64_t leastMillis = 100'000'000'000;
  constexpr std::size_t fractionDigits = 9;
  const std::size_t point = std::min(number.find('.'), number.size());
  std::int64_t count = 0;
  if (!absl::SimpleAtoi(number.substr(0, point), &count) || count / leastCount == 0)
    return std::nullopt;
  std::string digits(number.substr(std::min(point + 1, number.size())));
  if (!std::ranges::all_of(digits, absl::ascii_isdigit)) return std::nullopt;
  digits.resize(fractionDigits, '0');
  const std::int64_t unit =
      count / leastMillis == 0 ? calendar::nanosPerSecond : likelyUnitOf(count);
  const std::int64_t fraction = std::stoll(digits) * unit / calendar::nanosPerSecond;
  return toText(calendar::fromNanos(Int128{count} * unit + (count < 0 ? -fraction : fraction)),
                TypeId::Timestamp);
}

class JsonDecoder final : public MessageDecoder {
 public:
  JsonDecoder(std::span<const Column> fields, bool hasDatePattern, WorkerPool& pool)
      : fields_(fields, pool), hasDatePattern_(hasDatePattern) {}

  void decode(std::span<const kafka::Message> messages, Visitor visit) override {
    fields_.forEachObject(messages,
                          [&](const kafka::Message& message, const json::Members& members) {
                            fields_.startRow(message, /*isDeletion=*/false);
                            for (const auto& [name, value] : members) {
                              if (const std::optional<std::size_t> position = fields_.find(name))
                                set(*position, value);
                            }
                            visit(fields_.row());
                          });
  }

 private:
  void set(std::size_t position, std::string_view value) {
    const std::optional<std::string> time =
        fields_.field(position).type.isTemporal() && !hasDatePattern_ ? timeOfCount(value)
                                                                      : std::nullopt;
    time ? fields_.setText(position, *time) : fields_.setJson(position, value);
  }

  JsonFields fields_;
  bool hasDatePattern_;
};

}  // namespace

std::unique_ptr<MessageDecoder> makeJsonDecoder(std::span<const Column> fields, bool hasDatePattern,
                                                WorkerPool& pool) {
  return std::make_unique<JsonDecoder>(fields, hasDatePattern, pool);
}

}  // namespace bennu
