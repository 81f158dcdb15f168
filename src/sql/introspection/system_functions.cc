#include "sql/introspection/system_functions.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/postgres_text.h"
#include "sql/introspection/catalog_table.h"
#include "sql/parser/parser.h"

namespace bennu::introspection {
namespace {

template <typename Pairs>
Value oidAmong(const Pairs& pairs, std::string_view name) {
  const auto found =
      std::ranges::find_if(pairs, [&](const auto& each) { return each.first == name; });
  return found == pairs.end() ? Value() : Value(std::int64_t{found->second});
}

template <typename Pairs>
std::string nameAmong(const Pairs& pairs, std::int64_t oid) {
  const auto found =
      std::ranges::find_if(pairs, [&](const auto& each) { return each.second == oid; });
  return found == pairs.end() ? "" : postgres::quoteIdentifier(found->first);
}

Value oidOfClass(const Viewpoint& view, std::string_view name) {
  const std::vector<std::string> parts = splitName(name);
  const Layout* layout =
      findLayout({parts.size() > 1 ? parts[parts.size() - 2] : std::string(postgres::catalogSchema),
                  parts.back()});
  if (layout && layout->oid != 0) return Value(std::int64_t{layout->oid});
  const Class* found = view.findClassNamed(name);
  return found ? Value(std::int64_t{found->oid}) : Value();
}

Value oidOfType(std::string_view name) {
  try {
    return Value(std::int64_t{postgres::oidOf(parseType(name, Dialect::Postgres))});
  } catch (const SQLException& error) {
    if (hasCode(error, ErrorCode::Syntax)) throw;
    return {};
  }
}

std::string nameOfClass(const Viewpoint& view, std::int64_t oid) {
  if (const Class* found = view.objects().findClass(oid)) return view.sqlNameOf(*found);
  const std::span<const Layout> layouts = layoutsIn(postgres::catalogSchema);
  const auto layout = std::ranges::find(layouts, oid, &Layout::oid);
  return layout == layouts.end() ? "" : std::string(layout->name);
}

}  // namespace

SystemFunction makeSystemFunction(std::string_view signature, SystemFunction::Body body) {
  const auto typeNamed = [](std::string_view name) {
    return postgres::findType(text::trimRight(name, "?")).value();
  };
  const std::vector<std::string_view> words =
      absl::StrSplit(signature, absl::ByAnyChar("(), "), absl::SkipEmpty());
  SystemFunction function{.name = text::toUpperAscii(words.front()),
                          .result = typeNamed(words.back()),
                          .body = std::move(body)};
  for (const std::string_view word : std::span(words).subspan(1, words.size() - 2)) {
    function.parameters.push_back(typeNamed(word));
    if (!word.ends_with('?')) ++function.required;
  }
  return function;
}

const std::vector<SystemFunction>& systemFunctions() {
  static const auto* const all = [] {
    auto* functions = new std::vector<SystemFunction>();
    addCatalogFunctions(*functions);
    addSessionFunctions(*functions);
    return functions;
  }();
  return *all;
}

Value oidNamed(const Viewpoint& view, Domain domain, std::string_view name) {
  if (domain == Domain::RegClass) return oidOfClass(view, name);
  if (domain == Domain::RegType) return oidOfType(name);
  // The functions that can be named have one signature each, so a list of arguments adds nothing.
  if (domain == Domain::RegProc) name = name.substr(0, name.find('('));
  const std::string shown = postgres::swapCase(splitName(name).back());
  if (domain == Domain::RegProc) return oidAmong(arrayFunctions, shown);
  if (domain == Domain::RegRole) return oidAmong(view.objects().roles(), shown);
  const auto schema = view.objects().namespaces().find(postgres::storedSchema(shown));
  return schema == view.objects().namespaces().end() ? Value()
                                                     : Value(std::int64_t{schema->second.oid});
}

Value requireOidNamed(const Viewpoint& view, Domain domain, std::string_view name) {
  if (Oid number = 0; name == "-" || absl::SimpleAtoi(name, &number))
    return Value(std::int64_t{number});
  if (Value oid = oidNamed(view, domain, name); !oid.isNull()) return oid;
  if (domain == Domain::RegClass)
    fail(ErrorCode::TableNotFound, "There is no relation {}.", text::excerpt(name));
  if (domain == Domain::RegNamespace)
    fail(ErrorCode::SchemaNotFound, "There is no schema {}.", text::excerpt(name));
  failAs(domain == Domain::RegProc ? states::undefinedFunction : states::undefinedObject, {},
         ErrorCode::IllegalData, "There is no {} '{}'.",
         postgres::formatType({TypeId::BigInt, domain}), text::excerpt(name));
}

std::string nameOfOid(const Viewpoint& view, Domain domain, std::int64_t oid) {
  if (oid == 0) return "-";
  if (domain == Domain::RegType) return postgres::formatType(static_cast<Oid>(oid));
  std::string name;
  if (domain == Domain::RegClass) name = nameOfClass(view, oid);
  if (domain == Domain::RegProc) name = nameAmong(arrayFunctions, oid);
  if (domain == Domain::RegRole) name = nameAmong(view.objects().roles(), oid);
  if (const Namespace* schema =
          domain == Domain::RegNamespace ? view.objects().findNamespace(oid) : nullptr)
    name = postgres::quoteIdentifier(schema->name);
  return name.empty() ? std::to_string(oid) : name;
}

}  // namespace bennu::introspection
