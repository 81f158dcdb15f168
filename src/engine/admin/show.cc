#include "engine/admin/show.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/functions/like_pattern.h"
#include "engine/admin/show_partitions.h"
#include "engine/admin/show_splits.h"
#include "engine/ddl/definition_text.h"
#include "sql/binder/name_resolution.h"

namespace bennu {
namespace {

using Subject = ast::Show::Subject;

NamedRows emptyListOf(Subject subject) {
  switch (subject) {
    case Subject::Schemas: return NamedRows({{"TABLE_SCHEM"}, {"TABLE_CATALOG"}});
    case Subject::Definition: return NamedRows({NamedRows::Column{"CREATE STATEMENT"}});
    case Subject::Partitions: return emptyPartitionList();
    case Subject::Ranges: return emptyRangeList();
    case Subject::Splits: return emptySplitList();
    case Subject::Tables: break;
  }
  return NamedRows({{"TABLE_CAT"},
                    {"TABLE_SCHEM"},
                    {"TABLE_NAME"},
                    {"TABLE_TYPE"},
                    {"REMARKS"},
                    {"TYPE_CAT"},
                    {"TYPE_SCHEM"},
                    {"TYPE_NAME"},
                    {"SELF_REFERENCING_COL_NAME"},
                    {"REF_GENERATION"}});
}

std::vector<ResultColumn> columnsOf(const NamedRows& rows) {
  std::vector<ResultColumn> columns;
  for (const auto& [name, type] : rows.columns())
    columns.push_back({std::string(name), std::string(name), type});
  return columns;
}

}  // namespace

NamedRows listTables(std::vector<Relation> relations) {
  std::ranges::stable_sort(relations, {}, &Relation::typeName);
  NamedRows rows = emptyListOf(Subject::Tables);
  for (const Relation& relation : relations) {
    rows.add({{"TABLE_SCHEM", cells::textOrNull(relation.name.name.schema)},
              {"TABLE_NAME", Value(relation.name.name.name)},
              {"TABLE_TYPE", Value(relation.typeName())}});
  }
  return rows;
}

NamedRows listSchemas(const Catalog& catalog, const std::string& tenant,
                      const std::function<bool(std::string_view)>& isWanted) {
  std::set<std::string> schemas = catalog.schemas();
  schemas.emplace();
  for (const Relation& relation : relationsSeenBy(catalog, tenant))
    schemas.insert(relation.name.name.schema);
  NamedRows rows = emptyListOf(Subject::Schemas);
  for (const std::string& schema : schemas) {
    if (isWanted(schema)) rows.add({{"TABLE_SCHEM", Value(schema)}});
  }
  return rows;
}

StoredResult resultOf(NamedRows rows) {
  StoredResult result(columnsOf(rows));
  result.rows() = rows.finish();
  return result;
}

std::vector<ResultColumn> showColumns(const ast::Show& show) {
  return columnsOf(emptyListOf(show.subject));
}

StoredResult runShow(const CommandContext& context, const ast::Show& show) {
  if (show.subject == Subject::Partitions) return resultOf(listPartitions(context, *show.table));
  if (show.subject == Subject::Splits) return resultOf(listSplits(context, show));
  if (show.subject == Subject::Ranges) return resultOf(listRanges(context, *show.table));
  const CatalogVersionPtr version = context.session.transaction().version();
  const BindContext binding = context.bindContext(version->catalog);
  if (show.subject == Subject::Definition) {
    NamedRows rows = emptyListOf(show.subject);
    rows.add({{"CREATE STATEMENT",
               Value(definitionText(version->catalog, *binding.sequences,
                                    resolveRelation(binding, *show.table), binding.dialect))}});
    return resultOf(std::move(rows));
  }

  const Column text{.name = "LIKE", .type = TypeId::Varchar};
  const Value written =
      show.pattern
          ? context.evaluate(*show.pattern, ErrorCode::ValueNotConstant, "LIKE", &text).value
          : Value("%");
  const std::optional<LikePattern> pattern =
      written.isNull() ? std::nullopt
                       : std::make_optional<LikePattern>(written.as<std::string_view>());
  const auto matches = [&](std::string_view name) { return pattern && pattern->matches(name); };
  if (show.subject == Subject::Schemas) {
    const auto isWanted = [&](std::string_view name) { return !name.empty() && matches(name); };
    return resultOf(listSchemas(version->catalog, binding.tenant, isWanted));
  }

  std::vector<Relation> relations = relationsSeenBy(version->catalog, binding.tenant);
  std::erase_if(relations, [&](const Relation& each) {
    return (show.schema && each.name.name.schema != show.schema->text) ||
           !matches(each.name.name.name);
  });
  return resultOf(listTables(std::move(relations)));
}

}  // namespace bennu
