// The rows of the tables of pg_catalog that describe types, roles and the session.

#include "base/functions/registry.h"
#include "sql/introspection/catalog_table.h"

namespace bennu::introspection {
namespace {

constexpr std::int64_t utf8Encoding = 6;
constexpr Oid defaultTablespace = 1663;

void addTypes(CatalogTable& rows, const Viewpoint& /*view*/) {
  rows.setUsual({{"typnamespace", catalogNamespace},
                 {"typowner", bootstrapRole},
                 {"typisdefined", true},
                 {"typdelim", ","},
                 {"typalign", "i"},
                 {"typtypmod", -1}});
  for (const postgres::Type& type : postgres::types()) {
    const Oid collation = type.type.isText() && type.category == 'S' ? defaultCollation : 0;
    rows.add({{"oid", type.oid},
              {"typname", type.name},
              {"typlen", type.size},
              {"typbyval", type.size > 0 && type.size <= 8},
              {"typtype", type.category == 'P' || type.category == 'X' ? "p" : "b"},
              {"typcategory", std::string_view(&type.category, 1)},
              {"typelem", type.type.isArray() ? postgres::oidOf(type.type.elementType()) : 0},
              {"typarray", type.arrayOid},
              {"typstorage", type.size > 0 ? "p" : "x"},
              {"typcollation", collation}});
    if (type.arrayOid == 0) continue;
    rows.add({{"oid", type.arrayOid},
              {"typname", '_' + std::string(type.name)},
              {"typlen", -1},
              {"typtype", "b"},
              {"typcategory", "A"},
              {"typelem", type.oid},
              {"typinput", arrayFunctions[0].second},
              {"typoutput", arrayFunctions[1].second},
              {"typreceive", arrayFunctions[2].second},
              {"typsend", arrayFunctions[3].second},
              {"typstorage", "x"},
              {"typcollation", collation}});
  }
}

void addProcedures(CatalogTable& rows, const Viewpoint& /*view*/) {
  for (const auto& [name, oid] : arrayFunctions)
    rows.add({{"oid", oid},
              {"proname", name},
              {"pronamespace", catalogNamespace},
              {"proowner", bootstrapRole},
              {"prokind", "f"},
              {"provolatile", "s"},
              {"prosrc", name}});

  // Rails looks here to learn which types it may pass to lower().
  constexpr Oid firstFunction = 7000;
  Oid oid = firstFunction;
  for (const auto& [name, signatures] : FunctionRegistry::builtIn().scalars()) {
    for (const ScalarFunction& signature : signatures) {
      if (signature.generic || signature.info.summary.empty() ||
          signature.origin != signatures.back().origin)
        continue;
      const std::span<const DataType> parameters = sqlParameters(signature);
      std::vector<std::int64_t> types;
      for (const DataType& type : parameters) types.push_back(postgres::oidOf(type));
      rows.add({{"oid", oid++},
                {"proname", postgres::swapCase(name)},
                {"pronamespace", catalogNamespace},
                {"proowner", bootstrapRole},
                {"prokind", "f"},
                {"provolatile", signature.info.volatility == Volatility::Immutable ? "i" : "v"},
                {"pronargs", types.size()},
                {"proargtypes", arrayOf(TypeId::BigInt, types)},
                {"prorettype", postgres::oidOf(signature.info.resultType(parameters))},
                {"prosrc", postgres::swapCase(name)}});
    }
  }
}

void addCasts(CatalogTable& rows, const Viewpoint& /*view*/) {
  Oid oid = 0;
  for (const postgres::Type& from : postgres::types()) {
    for (const postgres::Type& to : postgres::types()) {
      if (from.oid != to.oid && from.category == to.category &&
          widerType(from.type, to.type).value_or(DataType()).id == to.type.id)
        rows.add({{"oid", ++oid},
                  {"castsource", from.oid},
                  {"casttarget", to.oid},
                  {"castcontext", "i"},
                  {"castmethod", "f"}});
    }
  }
}

// Each type has one operator class, which has the type's OID.
void addOperatorClasses(CatalogTable& rows, const Viewpoint& /*view*/) {
  for (const postgres::Type& type : postgres::types()) {
    rows.add({{"oid", type.oid},
              {"opcmethod", btreeMethod},
              {"opcname", std::string(type.name) + "_ops"},
              {"opcnamespace", catalogNamespace},
              {"opcowner", bootstrapRole},
              {"opcintype", type.oid},
              {"opcdefault", true}});
  }
}

void addMethods(CatalogTable& rows, const Viewpoint& /*view*/) {
  rows.add({{"oid", 2}, {"amname", "heap"}, {"amtype", "t"}});
  rows.add({{"oid", btreeMethod}, {"amname", "btree"}, {"amtype", "i"}});
  rows.add({{"oid", ginMethod}, {"amname", "gin"}, {"amtype", "i"}});
}

void addCollations(CatalogTable& rows, const Viewpoint& /*view*/) {
  rows.setUsual({{"collnamespace", catalogNamespace},
                 {"collowner", bootstrapRole},
                 {"collisdeterministic", true},
                 {"collencoding", -1}});
  rows.add({{"oid", defaultCollation}, {"collname", "default"}, {"collprovider", "d"}});
  rows.add({{"oid", 950},
            {"collname", "C"},
            {"collprovider", "c"},
            {"collcollate", "C"},
            {"collctype", "C"}});
}

void addTablespaces(CatalogTable& rows, const Viewpoint& /*view*/) {
  rows.add({{"oid", defaultTablespace}, {"spcname", "pg_default"}, {"spcowner", bootstrapRole}});
}

void addDatabases(CatalogTable& rows, const Viewpoint& view) {
  rows.add({{"oid", databaseOid},
            {"datname", view.session.databaseName()},
            {"datdba", bootstrapRole},
            {"encoding", utf8Encoding},
            {"datlocprovider", "c"},
            {"datallowconn", true},
            {"datconnlimit", -1},
            {"dattablespace", defaultTablespace},
            {"datcollate", "C"},
            {"datctype", "C.UTF-8"}});
}

void addRoles(CatalogTable& rows, const Viewpoint& view) {
  rows.setUsual({{"rolsuper", false},
                 {"rolinherit", true},
                 {"rolcreaterole", false},
                 {"rolcreatedb", false},
                 {"rolreplication", false},
                 {"rolconnlimit", -1},
                 {"rolpassword", "********"},
                 {"rolbypassrls", false}});
  rows.add({{"oid", 6171}, {"rolname", "pg_database_owner"}, {"rolcanlogin", false}});
  for (const auto& [name, oid] : view.objects().roles())
    rows.add({{"oid", oid},
              {"rolname", name},
              {"rolsuper", oid == bootstrapRole && view.principal.isPrivileged},
              {"rolcanlogin", true}});
}

void addUsers(CatalogTable& rows, const Viewpoint& view) {
  for (const auto& [name, oid] : view.objects().roles()) {
    rows.add({{"usename", name},
              {"usesysid", oid},
              {"usecreatedb", false},
              {"usesuper", oid == bootstrapRole && view.principal.isPrivileged},
              {"userepl", false},
              {"usebypassrls", false},
              {"passwd", "********"}});
  }
}

void addSettings(CatalogTable& rows, const Viewpoint& view) {
  for (const auto& [name, value, description] : view.session.listSettings())
    rows.add({{"name", name},
              {"setting", value},
              {"short_desc", description},
              {"vartype", "string"},
              {"pending_restart", false}});
}

void addPrepared(CatalogTable& rows, const Viewpoint& view) {
  for (const auto& [name, sql] : view.session.listPrepared())
    rows.add({{"name", postgres::swapCase(name)}, {"statement", sql}, {"from_sql", true}});
}

// Only the session itself is listed. SYSTEM.QUERIES has the statements of the others.
void addActivity(CatalogTable& rows, const Viewpoint& view) {
  rows.add({{"datid", databaseOid},
            {"datname", view.session.databaseName()},
            {"pid", view.session.id()},
            {"usesysid", bootstrapRole},
            {"usename", view.principal.user},
            {"application_name", view.session.findSetting("application_name").value_or("")},
            {"state", "active"},
            {"backend_type", "client backend"}});
}

}  // namespace

RowMaker findServerRows(std::string_view table) {
  constexpr auto makers =
      std::to_array<std::pair<std::string_view, RowMaker>>({{"pg_type", addTypes},
                                                            {"pg_proc", addProcedures},
                                                            {"pg_cast", addCasts},
                                                            {"pg_opclass", addOperatorClasses},
                                                            {"pg_am", addMethods},
                                                            {"pg_collation", addCollations},
                                                            {"pg_tablespace", addTablespaces},
                                                            {"pg_database", addDatabases},
                                                            {"pg_roles", addRoles},
                                                            {"pg_user", addUsers},
                                                            {"pg_settings", addSettings},
                                                            {"pg_prepared_statements", addPrepared},
                                                            {"pg_stat_activity", addActivity}});
  return makerNamed(makers, table);
}

}  // namespace bennu::introspection
