#include <charconv>
#include <variant>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"
#include "base/types/json_text.h"
#include "base/types/jsonb.h"

namespace bennu {
namespace {

using Text = std::string_view;

// A JSON path: $ followed by any number of the steps .name, ."name", ['name'] and [index].
class JsonPath : public ParsedFromText {
 public:
  using Step = std::variant<std::string, std::size_t>;

  explicit JsonPath(Text path) {
    Text rest = path;
    bool isValid = rest.starts_with('$');
    if (isValid) rest.remove_prefix(1);
    while (isValid && !rest.empty()) isValid = takeStep(rest);
    if (!isValid) {
      fail(ErrorCode::IllegalData, "'{}' is not a JSON path, such as '$.a.b[0]'.",
           text::excerpt(path));
    }
  }

  [[nodiscard]] std::span<const Step> steps() const { return steps_; }

 private:
  bool takeStep(Text& rest) {
    constexpr std::array<std::pair<Text, Text>, 3> quotes{
        {{".\"", "\""}, {"['", "']"}, {"[\"", "\"]"}}};
    for (const auto& [opening, closing] : quotes) {
      if (!rest.starts_with(opening)) continue;
      const std::size_t end = rest.find(closing, opening.size());
      if (end == Text::npos) return false;
      steps_.emplace_back(std::string(rest.substr(opening.size(), end - opening.size())));
      rest.remove_prefix(end + closing.size());
      return true;
    }
    if (rest.starts_with('.')) {
      const Text name = rest.substr(1, rest.find_first_of(".[", 1) - 1);
      steps_.emplace_back(std::string(name));
      rest.remove_prefix(name.size() + 1);
      return !name.empty() && name != "*";
    }

    std::size_t index = 0;
    const auto [end, error] = std::from_chars(rest.begin() + 1, rest.end(), index);
    if (rest.front() != '[' || error != std::errc() || end == rest.end() || *end != ']')
      return false;
    steps_.emplace_back(index);
    rest = {end + 1, rest.end()};
    return true;
  }

  std::vector<Step> steps_;
};

// Returns an empty string if the document has no such part.
Text find(Text document, std::span<const JsonPath::Step> steps) {
  for (const JsonPath::Step& step : steps) {
    const auto* name = std::get_if<std::string>(&step);
    const std::optional<Text> child =
        name ? json::findMember(document, *name)
             : json::findElement(document, std::get<std::size_t>(step));
    document = child.value_or("");
  }
  return document;
}

bool isContainer(Text value) { return value.starts_with('{') || value.starts_with('['); }

std::optional<std::string> scalarAt(JsonText document, const JsonPath& path) {
  const Text value = find(document.bytes, path.steps());
  if (value.empty() || value == "null" || isContainer(value)) return std::nullopt;
  return value.starts_with('"') ? json::unquote(value) : std::string(value);
}

std::string modified(JsonText document, const JsonPath& path, JsonText value) {
  std::string result(document.bytes);
  const std::span<const JsonPath::Step> steps = path.steps();
  if (const Text old = find(document.bytes, steps); !old.empty()) {
    return result.replace(old.data() - document.bytes.data(), old.size(), value.bytes);
  }

  const Text parent = find(document.bytes, steps.first(steps.size() - 1));
  const auto* name = std::get_if<std::string>(&steps.back());
  if (!name || !parent.starts_with('{')) return result;
  return result.insert(
      parent.data() + parent.size() - 1 - document.bytes.data(),
      fmt::format("{}{}:{}", parent.size() > 2 ? "," : "", json::quote(*name), value.bytes));
}

}  // namespace

void addJsonFunctions(FunctionRegistry& registry) {
  registry.add(
      scalar({"JSON_VALUE", "The scalar at a path such as `'$.a[0]'`, as text, or else NULL."},
             [](JsonText document, const JsonPath& path) { return scalarAt(document, path); }));
  registry.add(scalar({"JSON_QUERY", "The object or array at a path, as text, or else NULL."},
                      [](JsonText document, const JsonPath& path) {
                        const Text value = find(document.bytes, path.steps());
                        return isContainer(value) ? std::optional(value) : std::nullopt;
                      }));
  registry.add(scalar({"JSON_EXISTS", "Whether there is a value at a path, even null."},
                      [](JsonText document, const JsonPath& path) {
                        return !find(document.bytes, path.steps()).empty();
                      }));
  registry.add(scalar(
      {"JSON_MODIFY",
       "The document with a value replaced, or a member added to an object. A NULL value is "
       "written as null, and a NULL path changes nothing.",
       Volatility::Immutable, [](TypeList) { return DataType(TypeId::Json); }},
      [](JsonText document, const std::optional<JsonPath>& path, std::optional<JsonText> value) {
        return path ? modified(document, *path, value.value_or(JsonText{"null"}))
                    : std::string(document.bytes);
      }));
}

}  // namespace bennu
