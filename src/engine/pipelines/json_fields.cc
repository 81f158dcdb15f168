#include "engine/pipelines/json_fields.h"

#include <algorithm>

#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/json_text.h"
#include "base/types/value_text.h"
#include "execution/copy/field_reader.h"

namespace bennu {
namespace {

// The members point into the text, so an object must not be moved.
struct ParsedObject {
  std::string text;
  json::Members members;

  void parse(std::string_view value) {
    if (!text::isValidUtf8(value)) fail(ErrorCode::IllegalData, "The message is not UTF-8.");
    text = json::compact(value);
    if (!text.starts_with('{')) fail(ErrorCode::IllegalData, "The message is not a JSON object.");
    members = json::membersOf(text);
  }
};

}  // namespace

// Parsing takes half of a pipeline's time, so the pool does it, for some messages at a time.
void JsonFields::forEachObject(
    std::span<const kafka::Message> messages,
    absl::FunctionRef<void(const kafka::Message&, const json::Members&)> visit) {
  constexpr std::size_t messagesInTask = 256;
  texts_.clear();
  std::vector<ParsedObject> objects(std::min(messages.size(), 16 * messagesInTask));
  while (!messages.empty()) {
    const std::span<const kafka::Message> some =
        messages.first(std::min(messages.size(), objects.size()));
    pool_.forEach((some.size() + messagesInTask - 1) / messagesInTask, [&](std::size_t task) {
      for (std::size_t i = task * messagesInTask;
           i < std::min((task + 1) * messagesInTask, some.size()); ++i) {
        if (const std::optional<std::string_view>& value = some[i].value) objects[i].parse(*value);
      }
    });
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (some[i].value) visit(some[i], objects[i].members);
    }
    messages = messages.subspan(some.size());
  }
}

void JsonFields::startRow(const kafka::Message& message, bool isDeletion) {
  row_.message = &message;
  row_.isDeletion = isDeletion;
  row_.fields.assign(target_.columns.size(), std::nullopt);
}

std::optional<std::size_t> JsonFields::find(const std::string& member) {
  // Messages may keep bringing new names.
  constexpr std::size_t maxNames = 16'384;
  constexpr std::size_t maxNameBytes = 256;
  if (const auto known = positions_.find(member); known != positions_.end()) return known->second;
  const std::optional<std::size_t> position = target_.find(member);
  if (positions_.size() < maxNames && member.size() <= maxNameBytes)
    positions_.emplace(member, position);
  return position;
}

void JsonFields::setJson(std::size_t position, std::string_view value) {
  if (value == "null") return set(position, {});
  const std::optional<std::string> text = fieldOfJson(value, field(position).type);
  setText(position, text ? *text : value);
}

void JsonFields::setText(std::size_t position, std::string_view text) {
  set(position, {texts_.copy(text), /*isQuoted=*/true});
}

void JsonFields::set(std::size_t position, files::CsvField value) {
  if (row_.fields[position])
    fail(ErrorCode::DuplicateColumn, "The message has two values for {}.",
         quoteIfNeeded(field(position).name));
  row_.fields[position] = value;
}

std::string timestampText(std::int64_t count, std::int64_t nanosInUnit) {
  return toText(calendar::fromNanos(Int128{count} * nanosInUnit), TypeId::Timestamp);
}

std::int64_t likelyUnitOf(std::int64_t count) {
  constexpr std::int64_t leastMicros = 100'000'000'000'000;
  if (count / leastMicros == 0) return calendar::nanosPerMilli;
  return count / leastMicros / 1000 == 0 ? calendar::nanosPerMicro : 1;
}

}  // namespace bennu
