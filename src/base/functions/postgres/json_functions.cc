// The functions that build JSON and JSONB, and that take them apart.
#include <absl/strings/str_replace.h>
#include <cmath>

#include "base/common/limits.h"
#include "base/common/stack_guard.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/json_text.h"
#include "base/types/jsonb.h"
#include "base/types/postgres_json.h"
#include "base/types/postgres_text.h"

namespace bennu::postgres {
namespace {

Text jsonOrNull(const Value& value) { return value.isNull() ? "null" : value.as<Text>(); }

Value builtArray(Values values, TypeList /*types*/) {
  std::vector<Text> elements;
  for (const Value& value : values) elements.push_back(jsonOrNull(value));
  return Value(json::arrayOf(elements));
}

Value builtObject(Values values, TypeList /*types*/) {
  if (values.size() % 2 != 0) failArgument("An object needs a value for each name.");
  json::Members members;
  for (std::size_t i = 0; i < values.size(); i += 2) {
    const Text name = jsonOrNull(values[i]);
    if (values[i].isNull()) failArgument("The name of a member cannot be NULL.");
    if (name.find_first_of("[{") == 0) failArgument("The name of a member must be a scalar.");
    members.emplace_back(name.starts_with('"') ? json::unquote(name) : std::string(name),
                         jsonOrNull(values[i + 1]));
  }
  return Value(json::objectOf(members));
}

Text kindOfJson(Text value) {
  switch (value.front()) {
    case '{': return "object";
    case '[': return "array";
    case '"': return "string";
    case 'n': return "null";
    case 't':
    case 'f': return "boolean";
    default: return "number";
  }
}

Text requireKind(Text value, Text kind) {
  if (kindOfJson(value) != kind)
    failArgument("The JSON value is of the kind {}, and not an {}.", kindOfJson(value), kind);
  return value;
}

// Writes a container again, with `write` applied to each of its parts. A part is left out if
// `write` returns nothing.
template <typename Write>
std::string rewrittenParts(Text container, Text indent, const Write& write) {
  checkStackDepth();
  json::Members parts = container.starts_with('{') ? json::membersOf(container) : json::Members();
  if (container.starts_with('[')) {
    for (const Text element : json::elementsOf(container)) parts.emplace_back("", element);
  }
  std::string text(1, container.front());
  for (const auto& [name, value] : parts) {
    const std::optional<std::string> written = write(value);
    if (!written) continue;
    text.append(text.size() > 1 ? "," : "").append(indent);
    if (container.starts_with('{')) text += json::quote(name) + (indent.empty() ? ":" : ": ");
    limits::requireValueSize(text.append(*written).size());
  }
  return text;
}

bool isJsonContainer(Text value) { return value.find_first_of("[{") == 0; }

std::string withoutNulls(Text value) {
  if (!isJsonContainer(value)) return std::string(value);
  return rewrittenParts(value, "",
                        [&](Text part) {
                          return part == "null" && value.starts_with('{')
                                     ? std::nullopt
                                     : std::optional(withoutNulls(part));
                        }) +
         value.back();
}

std::string indented(Text value, const std::string& indent) {
  if (!isJsonContainer(value)) return std::string(value);
  const std::string inner = indent + "    ";
  return rewrittenParts(value, inner,
                        [&](Text part) { return std::optional(indented(part, inner)); }) +
         indent + value.back();
}

template <TypeId id>
void addFunctionsOf(FunctionRegistry& registry, const std::string& prefix) {
  using Document = Tagged<id, Text>;
  const auto addBuilder = [&](const std::string& name, const char* summary,
                              std::optional<std::size_t> count, RowBody body) {
    const auto fit = [=](TypeList types) {
      return types.size() == count.value_or(types.size())
                 ? std::optional(std::vector<DataType>(types.size(), TypeId::Json))
                 : std::nullopt;
    };
    registry.add(rowByRow(
        {name, summary, Volatility::Immutable, always(id), ArgumentForm::Json},
        count ? "T" : "T, ...", fit, [body = std::move(body)](Values values, TypeList types) {
          const Value built = body(values, types);
          return id == TypeId::Jsonb && !built.isNull() ? Value(json::canonical(built.as<Text>()))
                                                        : built;
        }));
  };
  const auto itself = [](Values values, TypeList) { return values[0]; };
  addBuilder("TO_" + prefix, "The value as JSON. A table's name stands for its row.", 1, itself);
  addBuilder(prefix + "_BUILD_ARRAY", "An array of the arguments.", {}, builtArray);
  addBuilder(prefix + "_BUILD_OBJECT", "An object of alternating names and values.", {},
             builtObject);
  if (id == TypeId::Json) {
    for (const char* name : {"ROW_TO_JSON", "ARRAY_TO_JSON"})
      addBuilder(name, "The same as TO_JSON.", 1, itself);
  }
  define(registry,
         {prefix + "_TYPEOF", "The kind of value: object, array, string, number, boolean or null."},
         [](Document document) { return kindOfJson(document.value); });
  define(registry, {prefix + "_ARRAY_LENGTH", "The number of elements."}, [](Document array) {
    return static_cast<int32_t>(json::elementsOf(requireKind(array.value, "array")).size());
  });
  define(registry, {prefix + "_STRIP_NULLS", "The document without the members that are null."},
         [](Document document) { return Tagged<id, std::string>{withoutNulls(document.value)}; });

  // These functions give the columns of the functions that return rows.
  using Documents = Tagged<id, std::string, true>;
  define(registry, {'~' + prefix + " ELEMENTS"}, [](Document array) {
    Documents elements;
    for (const Text element : json::elementsOf(requireKind(array.value, "array")))
      arrays::append(elements.value, DataType::arrayOf(id), Value(element));
    return elements;
  });
  define(registry, {'~' + prefix + " VALUES"}, [](Document object) {
    Documents values;
    for (const auto& [name, value] : json::membersOf(requireKind(object.value, "object")))
      arrays::append(values.value, DataType::arrayOf(id), Value(value));
    return values;
  });
  define(registry, {'~' + prefix + " KEYS"}, [](Document object) {
    TextArray names;
    for (const auto& [name, value] : json::membersOf(requireKind(object.value, "object")))
      appendText(names, name);
    return names;
  });
}

}  // namespace

void addJsonFunctions(FunctionRegistry& registry) {
  addFunctionsOf<TypeId::Jsonb>(registry, "JSONB");
  addFunctionsOf<TypeId::Json>(registry, "JSON");
  define(registry, {"JSONB_PRETTY", "The document, indented."},
         [](JsonbText document) { return indented(document.value, "\n"); });
  registry.add(rowByRow(
      {.name = std::string(operators::toJson), .resultType = always(TypeId::Json)}, "",
      [](TypeList types) { return std::optional(std::vector(types.begin(), types.end())); },
      strict([style = Style()](Values values, TypeList types) mutable {
        if (style.zoneName != values[1].as<Text>())
          style = Style{std::string(values[1].as<Text>())};
        return Value(jsonOf(values[0], types[0], style));
      })));
}

}  // namespace bennu::postgres
