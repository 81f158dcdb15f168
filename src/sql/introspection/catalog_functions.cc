// The functions that describe the objects of the catalog.
#include <absl/strings/str_split.h>
#include <cmath>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "sql/introspection/catalog_table.h"
#include "sql/introspection/definitions.h"
#include "sql/introspection/system_functions.h"

namespace bennu::introspection {
namespace {

std::int64_t numberAt(Arguments arguments, std::size_t index) {
  return arguments[index].as<std::int64_t>();
}
std::string_view textAt(Arguments arguments, std::size_t index) {
  return arguments[index].as<std::string_view>();
}

// Returns a body that gives NULL unless its first argument is the OID of a relation.
SystemFunction::Body ofClass(Value (*describe)(const Viewpoint& view, const Class& entry,
                                               Arguments rest)) {
  return [describe](const Viewpoint& view, Arguments arguments) {
    const Class* entry = view.objects().findClass(numberAt(arguments, 0));
    return entry ? describe(view, *entry, arguments.subspan(1)) : Value();
  };
}

Value indexDefinition(const Viewpoint& view, const Class& entry, Arguments rest) {
  if (entry.kind != Class::OfIndex) return {};
  const bool isPretty = rest.size() > 1 && numberAt(rest, 1) != 0;
  if (rest.empty() || numberAt(rest, 0) == 0)
    return Value(indexDefinitionOf(
        entry, isPretty ? view.sqlNameOf(*entry.indexed) : qualifiedNameOf(*entry.indexed)));
  const std::vector<std::string> columns = indexColumnsOf(entry);
  return Value(numberAt(rest, 0) > 0 && numberAt(rest, 0) <= std::ssize(columns)
                   ? columns[numberAt(rest, 0) - 1]
                   : "");
}

Value serialSequence(const Viewpoint& view, Arguments arguments) {
  const Class* table = view.objects().findClass(
      requireOidNamed(view, Domain::RegClass, textAt(arguments, 0)).as<std::int64_t>());
  for (const ListedColumn& listed : table ? table->columns : std::vector<ListedColumn>()) {
    if (postgres::swapCase(listed.name) != textAt(arguments, 1)) continue;
    const Class* sequence = listed.column->identity
                                ? view.objects().findClass(listed.column->identity->sequence.name)
                                : nullptr;
    return sequence ? Value(qualifiedNameOf(*sequence)) : Value();
  }
  fail(ErrorCode::ColumnNotFound, "{} has no column {}.", text::excerpt(textAt(arguments, 0)),
       text::excerpt(textAt(arguments, 1)));
}

Value objectDescription(const Viewpoint& view, Arguments arguments) {
  const std::int64_t oid = numberAt(arguments, 0);
  if (const Class* entry = view.objects().findClass(oid))
    return entry->index && entry->index->isConstraint ? Value() : textUnlessEmpty(entry->comment());
  if (const Constraint* constraint = view.objects().findConstraint(oid))
    return textUnlessEmpty(constraint->comment);
  const Namespace* schema = view.objects().findNamespace(oid);
  return schema ? textUnlessEmpty(view.catalog.detailsOfSchema(schema->stored).comment) : Value();
}

// The size of a primary key is zero, because its table is stored in its order.
std::int64_t sizeOf(const Viewpoint& view, const Class& entry) {
  const Class& owner = entry.kind == Class::OfIndex ? *entry.indexed : entry;
  // The size of a table would tell a tenant about the others.
  if (!owner.table || !view.tenant.empty() || (entry.kind == Class::OfIndex && !entry.index))
    return 0;
  return static_cast<std::int64_t>(
      view.session.estimateBytes(owner.table->id, entry.index ? entry.index->name : ""));
}

std::int64_t sizeOfIndexes(const Viewpoint& view, const Class& entry) {
  if (entry.kind != Class::OfTable || !view.tenant.empty()) return 0;
  std::uint64_t bytes = 0;
  for (const Index& index : entry.table->indexes)
    bytes += view.session.estimateBytes(entry.table->id, index.name);
  return static_cast<std::int64_t>(bytes);
}

Value sizeOfDatabase(const Viewpoint& view, Arguments /*arguments*/) {
  std::int64_t bytes = 0;
  for (const Class& entry : view.objects().classes()) bytes += sizeOf(view, entry);
  return Value(bytes);
}

Value defaultAccessList(const Viewpoint& view, Arguments arguments) {
  const std::string_view kind = textAt(arguments, 0);
  const Privileges ofRelation = kind == "s" ? privileges::ofSequence : privileges::ofTable;
  const Privileges all = kind == "n" ? privileges::ofSchema : ofRelation;
  const auto& roles = view.objects().roles();
  const auto role = std::ranges::find(roles, numberAt(arguments, 1),
                                      [](const auto& each) -> std::int64_t { return each.second; });
  return arrayOf(TypeId::Varchar,
                 accessListOf(role == roles.end() ? "pg_database_owner" : role->first, {}, all));
}

// The arguments are an optional user, an object and a list of privileges. Another user has only
// what is granted.
Value holdsAny(const Viewpoint& view, Arguments arguments, const ObjectDetails& object,
               Privileges usual) {
  const bool isOther = arguments.size() > 2 && textAt(arguments, 0) != view.principal.user;
  const Privileges held =
      (isOther ? Principal{std::string(textAt(arguments, 0)), false, false} : view.principal)
          .privilegesOn(object, usual);
  bool holds = false;
  for (const std::string_view written :
       absl::StrSplit(arguments.back().as<std::string_view>(), ',')) {
    const auto* name =
        std::ranges::find(privileges::names, text::toUpperAscii(text::trimWhitespace(written)));
    if (name == privileges::names.end())
      failAs(states::invalidParameterValue, {}, ErrorCode::IllegalData, "'{}' is not a privilege.",
             text::excerpt(written));
    holds |= (held >> (name - privileges::names.begin()) & 1U) != 0;
  }
  return Value::boolean(holds);
}

Value hasRelationPrivilege(const Viewpoint& view, Arguments arguments) {
  const Class* entry = view.objects().findClass(numberAt(arguments, arguments.size() - 2));
  return entry ? holdsAny(view, arguments, *entry->details, 0) : Value();
}

Value hasSchemaPrivilege(const Viewpoint& view, Arguments arguments) {
  const Namespace* schema = view.objects().findNamespace(numberAt(arguments, arguments.size() - 2));
  return schema ? holdsAny(view, arguments, view.catalog.detailsOfSchema(schema->stored),
                           usualPrivilegesOn(schema->stored))
                : Value();
}

}  // namespace

void addCatalogFunctions(std::vector<SystemFunction>& functions) {
  using View = const Viewpoint&;
  const auto add = [&](std::string_view signature, SystemFunction::Body body) -> SystemFunction& {
    return functions.emplace_back(makeSystemFunction(signature, std::move(body)));
  };
  add("format_type(oid, int4) text", [](View, Arguments given) {
    if (given[0].isNull()) return Value();
    return Value(postgres::formatType(
        static_cast<Oid>(numberAt(given, 0)),
        given[1].isNull() ? -1 : static_cast<std::int32_t>(numberAt(given, 1))));
  }).takesNulls = true;
  // The catalog holds expressions as text.
  add("pg_get_expr(text, oid, bool?) text", [](View, Arguments given) { return given[0]; });
  add("pg_get_indexdef(oid, int4?, bool?) text", ofClass(indexDefinition));
  add("pg_get_constraintdef(oid, bool?) text", [](View view, Arguments given) {
    const Constraint* constraint = view.objects().findConstraint(numberAt(given, 0));
    if (constraint && constraint->check && given.size() > 1 && numberAt(given, 1) != 0)
      return Value("CHECK (" + constraint->check->violation.text + ')');
    return constraint ? Value(constraintDefinitionOf(view, *constraint)) : Value();
  });
  const auto viewDefinition = ofClass([](View, const Class& entry, Arguments) {
    return entry.kind == Class::OfView ? Value(viewDefinitionOf(entry)) : Value();
  });
  add("pg_get_viewdef(regclass, bool?) text", viewDefinition);
  add("pg_get_viewdef(regclass, int4) text", viewDefinition);
  add("pg_get_serial_sequence(text, text) text", serialSequence);
  add("pg_get_userbyid(oid) name", [](View view, Arguments given) {
    for (const auto& [name, oid] : view.objects().roles()) {
      if (oid == numberAt(given, 0)) return Value(name);
    }
    return Value("pg_database_owner");
  });
  add("obj_description(oid, name?) text", objectDescription);
  add("col_description(oid, int4) text", ofClass([](View, const Class& entry, Arguments rest) {
        const std::int64_t number = numberAt(rest, 0);
        if (number == 0) return textUnlessEmpty(entry.comment());
        return entry.hasColumns() && number > 0 && number <= std::ssize(entry.columns)
                   ? textUnlessEmpty(entry.columns[number - 1].column->comment)
                   : Value();
      }));
  add("pg_table_is_visible(oid) bool", ofClass([](View view, const Class& entry, Arguments) {
        return Value::boolean(view.isVisible(entry));
      }));
  add("pg_relation_is_publishable(oid) bool", ofClass([](View, const Class& entry, Arguments) {
        return Value::boolean(entry.kind == Class::OfTable);
      }));
  for (const char* signature :
       {"pg_relation_size(regclass, text?) int8", "pg_table_size(regclass) int8"})
    add(signature, ofClass([](View view, const Class& entry, Arguments) {
          return Value(sizeOf(view, entry));
        }));
  add("pg_indexes_size(regclass) int8", ofClass([](View view, const Class& entry, Arguments) {
        return Value(sizeOfIndexes(view, entry));
      }));
  add("pg_total_relation_size(regclass) int8",
      ofClass([](View view, const Class& entry, Arguments) {
        return Value(sizeOf(view, entry) + sizeOfIndexes(view, entry));
      }));
  for (const char* signature : {"pg_database_size(name) int8", "pg_database_size(oid) int8"})
    add(signature, sizeOfDatabase);
  add("acldefault(text, oid) _text", defaultAccessList);
  add("pg_encoding_to_char(int4) name",
      [](View, Arguments given) { return Value(numberAt(given, 0) == 6 ? "UTF8" : ""); });
  add("getdatabaseencoding() name", [](View, Arguments) { return Value("UTF8"); });
  add("pg_index_column_has_property(regclass, int4, text) bool",
      ofClass([](View, const Class& entry, Arguments rest) {
        const std::vector<KeyPart> parts =
            entry.kind == Class::OfIndex ? entry.keyParts() : std::vector<KeyPart>();
        const std::string_view property = textAt(rest, 1);
        if (numberAt(rest, 0) < 1 || numberAt(rest, 0) > std::ssize(parts) ||
            (property != "asc" && property != "desc"))
          return Value();
        return Value::boolean(parts[numberAt(rest, 0) - 1].isDescending == (property == "desc"));
      }));
  add("pg_my_temp_schema() oid", [](View view, Arguments) {
    const Value oid = oidNamed(view, Domain::RegNamespace, "pg_temp");
    return oid.isNull() ? Value(std::int64_t{0}) : oid;
  });
  for (const auto& [type, domain] : {std::pair{"regclass", Domain::RegClass},
                                     {"regtype", Domain::RegType},
                                     {"regnamespace", Domain::RegNamespace},
                                     {"regrole", Domain::RegRole},
                                     {"regproc", Domain::RegProc}})
    add(fmt::format("to_{0}(text) {0}", type),
        [domain](View view, Arguments given) { return oidNamed(view, domain, textAt(given, 0)); });
  for (const char* user : {"", "name, "}) {
    for (const char* kind : {"table", "any_column", "sequence"})
      add(fmt::format("has_{}_privilege({}regclass, text) bool", kind, user), hasRelationPrivilege);
    add(fmt::format("has_schema_privilege({}regnamespace, text) bool", user), hasSchemaPrivilege);
    add(fmt::format("has_database_privilege({}text, text) bool", user),
        [](View, Arguments) { return Value::boolean(true); });
  }
  // Every type, function and collation is in pg_catalog, which the search path always has.
  for (const char* kind : {"type", "function", "collation", "opclass", "operator", "opfamily",
                           "conversion", "ts_config", "ts_dict", "statistics_obj"})
    add(fmt::format("pg_{}_is_visible(oid) bool", kind),
        [](View, Arguments) { return Value::boolean(true); });
  add("pg_is_other_temp_schema(oid) bool", [](View, Arguments) { return Value::boolean(false); });
  // Bennu has no objects of the kinds that these functions describe, so no OID is that of one.
  for (const char* signature :
       {"pg_get_triggerdef(oid, bool?) text", "pg_get_ruledef(oid, bool?) text",
        "pg_get_partkeydef(oid) text", "pg_get_statisticsobjdef(oid) text",
        "pg_get_statisticsobjdef_columns(oid) text", "pg_get_functiondef(oid) text",
        "pg_get_function_result(oid) text", "pg_get_function_sqlbody(oid) text",
        "pg_get_function_arguments(oid) text", "pg_get_function_identity_arguments(oid) text",
        "shobj_description(oid, name) text", "pg_tablespace_location(oid) text"})
    add(signature, [](View, Arguments) { return Value(); });
}

}  // namespace bennu::introspection
