// The operators that read, test and change JSON and JSONB.
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include "base/common/limits.h"
#include "base/common/stack_guard.h"
#include "base/common/text.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/json_text.h"
#include "base/types/jsonb.h"
#include "base/types/key_codec.h"

namespace bennu::postgres {
namespace {

using Path = std::span<const std::optional<std::string>>;

bool isObject(Text value) { return value.starts_with('{'); }
bool isArray(Text value) { return value.starts_with('['); }

// A negative index counts from the end.
std::optional<Text> elementOf(Text array, int64_t index) {
  if (index < 0 && isArray(array)) index += std::ssize(json::elementsOf(array));
  return index >= 0 ? json::findElement(array, index) : std::nullopt;
}

std::optional<Text> valueAt(std::optional<Text> value, Path path) {
  for (const std::optional<std::string>& step : path) {
    int64_t index = 0;
    if (!value || !step) return std::nullopt;
    value = isArray(*value) && absl::SimpleAtoi(*step, &index) ? elementOf(*value, index)
                                                               : json::findMember(*value, *step);
  }
  return value;
}

std::optional<std::string> textOfJson(std::optional<Text> value, bool isJsonb) {
  if (!value || value == "null") return std::nullopt;
  if (value->starts_with('"')) return json::unquote(*value);
  return isJsonb ? json::spaced(*value) : std::string(*value);
}

bool isSameScalar(Text one, Text other) {
  const auto isNumber = [](Text value) {
    return value.front() == '-' || absl::ascii_isdigit(value.front());
  };
  if (one == other || !isNumber(one) || !isNumber(other)) return one == other;
  std::array<std::string, 2> keys;
  json::appendNumberKey(keys[0], one);
  json::appendNumberKey(keys[1], other);
  return keys[0] == keys[1];
}

bool containsJson(Text whole, Text part) {
  checkStackDepth();
  if (isObject(whole) && isObject(part)) {
    // Both lists are in the canonical order, so each search goes on from the last.
    const json::Members members = json::membersOf(whole);
    auto own = members.begin();
    return std::ranges::all_of(json::membersOf(part), [&](const auto& wanted) {
      own = std::ranges::find(own, members.end(), wanted.first, &json::Members::value_type::first);
      return own != members.end() && containsJson(own->second, wanted.second);
    });
  }
  if (!isArray(whole) || !isArray(part)) return isSameScalar(whole, part);
  const std::vector<Text> elements = json::elementsOf(whole);
  return std::ranges::all_of(json::elementsOf(part), [&](Text wanted) {
    return std::ranges::any_of(elements, [&](Text each) { return containsJson(each, wanted); });
  });
}

// At the top level only, an array contains a bare scalar.
bool containsDocument(Text whole, Text part) {
  return isArray(whole) && !isArray(part) && !isObject(part)
             ? containsJson(whole, json::arrayOf({part}))
             : containsJson(whole, part);
}

bool hasKey(Text document, Text key) {
  return isObject(document) ? json::findMember(document, key).has_value()
                            : containsDocument(document, json::quote(key));
}

Jsonb merged(Text left, Text right) {
  limits::requireValueSize(left.size() + right.size());
  if (isObject(left) && isObject(right)) {
    json::Members members = json::membersOf(left);
    std::ranges::move(json::membersOf(right), std::back_inserter(members));
    return {json::objectOf(json::sorted(std::move(members)))};
  }
  std::vector<Text> elements;
  for (const Text side : {left, right})
    std::ranges::copy(isArray(side) ? json::elementsOf(side) : std::vector{side},
                      std::back_inserter(elements));
  return {json::arrayOf(elements)};
}

void requireContainer(Text document) {
  if (!isObject(document) && !isArray(document))
    failArgument("A JSON scalar has no parts to change.");
}

Jsonb withoutKey(Text document, Text key) {
  requireContainer(document);
  if (isArray(document)) {
    std::vector<Text> elements = json::elementsOf(document);
    std::erase(elements, json::quote(key));
    return {json::arrayOf(elements)};
  }
  json::Members members = json::membersOf(document);
  std::erase_if(members, [&](const auto& member) { return member.first == key; });
  return {json::objectOf(members)};
}

// A change to the value at the end of a path. Without `value`, that value is removed.
struct JsonEdit {
  std::optional<Text> value;
  bool creates = false;
  // If this is set, the value is inserted that far after the path's element, and replaces nothing.
  std::optional<int64_t> insertionOffset;

  [[nodiscard]] std::string apply(Text document, Path path) const {
    checkStackDepth();
    if (path.empty() || (!isObject(document) && !isArray(document))) return std::string(document);
    if (!path[0])
      failAs(states::nullValueNotAllowed, {}, ErrorCode::IllegalData,
             "A JSON path cannot hold NULL.");
    return isObject(document) ? applyToObject(document, path) : applyToArray(document, path);
  }

  [[nodiscard]] std::string applyToObject(Text object, Path path) const {
    const std::optional<Text> old = json::findMember(object, *path[0]);
    if (!old && (path.size() > 1 || !creates)) return std::string(object);
    if (path.size() == 1 && old && insertionOffset)
      failArgument("The key '{}' is there already.", text::excerpt(*path[0]));
    if (path.size() == 1 && !value) return withoutKey(object, *path[0]).value;
    const std::string changed =
        path.size() == 1 ? std::string(*value) : apply(*old, path.subspan(1));
    return merged(object, json::objectOf({{*path[0], changed}})).value;
  }

  [[nodiscard]] std::string applyToArray(Text array, Path path) const {
    int32_t written = 0;
    if (!absl::SimpleAtoi(*path[0], &written))
      fail(ErrorCode::IllegalData, "'{}' is not an index of a JSON array.",
           text::excerpt(*path[0]));
    std::vector<Text> elements = json::elementsOf(array);
    const int64_t index = written < 0 ? written + std::ssize(elements) : written;
    std::string changed;
    if (index < 0 || index >= std::ssize(elements)) {
      if (path.size() == 1 && creates)
        elements.insert(index < 0 ? elements.begin() : elements.end(), *value);
    } else if (path.size() == 1 && insertionOffset) {
      elements.insert(elements.begin() + index + *insertionOffset, *value);
    } else if (path.size() == 1 && !value) {
      elements.erase(elements.begin() + index);
    } else {
      changed = path.size() == 1 ? std::string(*value) : apply(elements[index], path.subspan(1));
      elements[index] = changed;
    }
    return json::arrayOf(elements);
  }
};

Jsonb edited(JsonbText document, Texts path, const JsonEdit& edit) {
  requireContainer(document.value);
  if (!edit.creates && document.value == "[]") return {"[]"};
  return {edit.apply(document.value, textsOf(path))};
}

// The order is null, strings, numbers, booleans, arrays and objects. A container with more parts is
// greater.
void appendOrderKey(std::string& key, Text value) {
  checkStackDepth();
  const auto appendCount = [&](char rank, std::size_t count) {
    appendKeyPart(key += rank, {.type = TypeId::BigInt}, Value(static_cast<int64_t>(count)));
  };
  if (isObject(value)) {
    const json::Members members = json::membersOf(value);
    appendCount('6', members.size());
    for (const auto& [name, member] : members) {
      appendKeyPart(key, {.type = TypeId::Varchar}, Value(name));
      appendOrderKey(key, member);
    }
  } else if (isArray(value)) {
    const std::vector<Text> elements = json::elementsOf(value);
    appendCount('5', elements.size());
    for (const Text element : elements) appendOrderKey(key, element);
  } else if (value.starts_with('"')) {
    appendKeyPart(key += '1', {.type = TypeId::Varchar}, Value(json::unquote(value)));
  } else if (value == "null") {
    key += '0';
  } else if (value == "true" || value == "false") {
    key += value == "true" ? '4' : '3';
  } else {
    json::appendNumberKey(key += '2', value);
  }
}

template <TypeId id>
void addAccessors(FunctionRegistry& registry, const std::string& prefix) {
  using Document = Tagged<id, Text>;
  constexpr bool isJsonb = id == TypeId::Jsonb;
  const auto asDocument = [](std::optional<Text> value) {
    return value ? std::optional(Document{*value}) : std::nullopt;
  };
  const auto member = [=](Document document, Text name) {
    return asDocument(json::findMember(document.value, name));
  };
  // JSONB treats a scalar as an array of one element.
  const auto elementAt = [](Document document, int64_t index) {
    const bool isScalar = isJsonb && !isArray(document.value) && !isObject(document.value);
    return isScalar && (index == 0 || index == -1) ? document.value
                                                   : elementOf(document.value, index);
  };
  const auto element = [=](Document document, int64_t index) {
    return asDocument(elementAt(document, index));
  };
  const auto atPath = [=](Document document, Texts path) {
    return asDocument(valueAt(document.value, textsOf(path)));
  };
  const auto textAtPath = [](Document document, Texts path) {
    return textOfJson(valueAt(document.value, textsOf(path)), isJsonb);
  };
  define(registry, {"->"}, member, element);
  if (isJsonb) define(registry, {std::string(operators::element)}, member, element);
  define(
      registry, {"->>"},
      [](Document document, Text name) {
        return textOfJson(json::findMember(document.value, name), isJsonb);
      },
      [=](Document document, int64_t index) {
        return textOfJson(elementAt(document, index), isJsonb);
      });
  define(registry, {"#>"}, atPath);
  define(registry, {"#>>"}, textAtPath);

  const auto fit = [](TypeList types) -> std::optional<std::vector<DataType>> {
    if (types.size() < 2 || (types[0].id != id && !types[0].isNull()) ||
        !std::ranges::all_of(types.subspan(1),
                             [](const DataType& type) { return type.isText() || type.isNull(); }))
      return std::nullopt;
    std::vector<DataType> parameters(types.size(), TypeId::Varchar);
    parameters[0] = id;
    return parameters;
  };
  for (const bool givesText : {false, true}) {
    const auto extract = [=](Values values, TypeList) {
      std::vector<std::optional<std::string>> path;
      for (const Value& step : values.subspan(1)) path.emplace_back(step.as<Text>());
      const std::optional<Text> found = valueAt(values[0].as<Text>(), path);
      const std::optional<std::string> result =
          givesText ? textOfJson(found, isJsonb) : std::optional<std::string>(found);
      return result ? Value(*result) : Value();
    };
    registry.add(rowByRow({prefix + (givesText ? "_EXTRACT_PATH_TEXT" : "_EXTRACT_PATH"),
                           givesText ? "The same as `#>>`." : "The same as `#>`.",
                           Volatility::Immutable, always(givesText ? TypeId::Varchar : id)},
                          prefix + ", VARCHAR, ...", fit, strict(extract)));
  }
}

}  // namespace

void addJsonOperators(FunctionRegistry& registry) {
  addAccessors<TypeId::Jsonb>(registry, "JSONB");
  addAccessors<TypeId::Json>(registry, "JSON");
  define(registry, {"@>"},
         [](JsonbText whole, JsonbText part) { return containsDocument(whole.value, part.value); });
  define(registry, {"<@"},
         [](JsonbText part, JsonbText whole) { return containsDocument(whole.value, part.value); });
  const auto hasOne = [](JsonbText document, Text key) { return hasKey(document.value, key); };
  const auto hasAny = [](JsonbText document, Texts keys) {
    return std::ranges::any_of(
        textsOf(keys), [&](const auto& key) { return key && hasKey(document.value, *key); });
  };
  const auto hasAll = [](JsonbText document, Texts keys) {
    return std::ranges::all_of(
        textsOf(keys), [&](const auto& key) { return !key || hasKey(document.value, *key); });
  };
  define(registry, {"?"}, hasOne);
  define(registry, {"?|"}, hasAny);
  define(registry, {"?&"}, hasAll);
  define(registry, {"JSONB_EXISTS", "The same as `?`."}, hasOne);
  define(registry, {"JSONB_EXISTS_ANY", "Whether any of the keys is there."}, hasAny);
  define(registry, {"JSONB_EXISTS_ALL", "The same as `?&`."}, hasAll);
  define(registry, {std::string(operators::concatenate)},
         [](JsonbText left, JsonbText right) { return merged(left.value, right.value); });
  define(
      registry, {"-"}, [](JsonbText document, Text key) { return withoutKey(document.value, key); },
      [](JsonbText array, Int4 index) {
        if (!isArray(array.value))
          failArgument("Only a JSON array has an element {} to remove.", index.value);
        return Jsonb{
            JsonEdit().apply(array.value, std::array{std::optional(std::to_string(index.value))})};
      },
      [](JsonbText document, Texts keys) {
        Jsonb rest{std::string(document.value)};
        for (const std::optional<std::string>& key : textsOf(keys))
          rest = key ? withoutKey(rest.value, *key) : rest;
        return rest;
      });
  define(registry, {"#-"},
         [](JsonbText document, Texts path) { return edited(document, path, {}); });
  define(
      registry,
      {"JSONB_SET",
       "The document with the value at a path replaced, or added unless the fourth argument is "
       "FALSE."},
      [](JsonbText document, Texts path, JsonbText value) {
        return edited(document, path, {value.value, true});
      },
      [](JsonbText document, Texts path, JsonbText value, bool creates) {
        return edited(document, path, {value.value, creates});
      });
  define(
      registry,
      {"JSONB_INSERT",
       "The document with a value inserted before a path, or after it if the fourth argument is "
       "TRUE."},
      [](JsonbText document, Texts path, JsonbText value) {
        return edited(document, path, {value.value, true, 0});
      },
      [](JsonbText document, Texts path, JsonbText value, bool isAfter) {
        return edited(document, path, {value.value, true, isAfter ? 1 : 0});
      });
  define(registry, {std::string(operators::orderKey)}, [](JsonbText document) {
    Bytea key;
    // An empty array at the top level sorts before everything else.
    if (document.value == "[]") return key;
    appendOrderKey(key.value, document.value);
    return key;
  });
}

}  // namespace bennu::postgres
