#include "sql/binder/catalog_sources.h"

#include "sql/binder/name_resolution.h"
#include "sql/introspection/catalog_table.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

QualifiedName nameInCatalog(const ast::TableName& name) {
  return {name.schema.value_or(std::string(postgres::catalogSchema)), name.name.text};
}

// Returns the values of a column. Phoenix's dialect shows the names in information_schema as they
// are stored.
Value valuesOf(const BindContext& context, const introspection::CatalogTable::Column& column,
               const QualifiedName& table) {
  const bool isName = column.name.ends_with("_name") || column.name.ends_with("_schema");
  if (context.isPostgres() || table.schema != postgres::informationSchema || !isName ||
      column.name.starts_with("udt_"))
    return Value(column.values);
  const VectorBuffer shown = arrays::decode(column.values, column.listType);
  std::string stored;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const Value name = shown.view(i).valueAt(0);
    const bool isKept = name.isNull() || (name.as<std::string_view>() == "public" &&
                                          column.name.find("schema") != std::string_view::npos);
    arrays::append(stored, column.listType,
                   isKept ? name : Value(postgres::swapCase(name.as<std::string_view>())));
  }
  return Value(stored);
}

SequencePtr findSequenceSource(const BindContext& context, const ast::TableName& name) {
  if (!context.sequences || !context.isPostgres()) return nullptr;
  const QualifiedName qualified = context.qualifySequence(name);
  const SequencePtr own = context.sequences->find(context.catalog, {context.owner, qualified});
  return own ? own : context.sequences->find(context.catalog, {"", qualified});
}

BoundSource bindSequenceRow(BindContext& context, const Sequence& sequence, QualifiedName called,
                            OuterScopes outerScopes, Position at) {
  requirePrivileges(context, context.catalog.detailsOfSequence(sequence.name()), privileges::select,
                    sequence.name().name.toSql(), at);
  const SequenceRecord record = sequence.exactRecord();
  logical::Values row{.rows = {{makeConstant(Value(lastValueOf(record)), TypeId::BigInt),
                                makeConstant(Value(std::int64_t{0}), TypeId::BigInt),
                                makeBoolean(record.isCalled)}}};
  std::vector<Field> fields;
  for (const char* name : {"LAST_VALUE", "LOG_CNT", "IS_CALLED"})
    fields.push_back(
        {name,
         logical::readOf(
             row.slots.emplace_back(context.newSlot(), row.rows[0][fields.size()]->type), name)});
  return {logical::makeNode(std::move(row)),
          Scope(std::move(called), std::move(fields), outerScopes)};
}

}  // namespace

bool isCatalogSource(const BindContext& context, const ast::TableName& name) {
  return !findRelation(context.catalog, {context.owner, context.qualify(name)}) &&
         (introspection::findLayout(nameInCatalog(name)) || findSequenceSource(context, name));
}

BoundSource bindCatalogSource(BindContext& context, const ast::TableReference& source,
                              OuterScopes outerScopes) {
  const Position at = source.name.name.position;
  const QualifiedName called =
      source.alias ? QualifiedName{"", *source.alias} : nameInCatalog(source.name);
  const introspection::Layout* layout = introspection::findLayout(nameInCatalog(source.name));
  context.holdsRows = true;
  if (!layout)
    return bindSequenceRow(context, *findSequenceSource(context, source.name), called, outerScopes,
                           at);

  const introspection::CatalogTable table(*layout, *context.viewpoint(at));
  logical::Unnest rows{.input = logical::oneRow(), .ordinal = context.newSlot()};
  std::vector<Field> fields;
  for (const introspection::CatalogTable::Column& column : table.columns()) {
    const Slot slot{context.newSlot(), column.type};
    rows.lists.push_back(
        {makeConstant(valuesOf(context, column, nameInCatalog(source.name)), column.listType),
         slot});
    fields.push_back(
        {postgres::swapCase(column.name), logical::readOf(slot, std::string(column.name))});
  }
  // These two columns are not among those of *. Bennu's catalog keeps no versions of its rows.
  const DataType oid(TypeId::BigInt, Domain::Oid);
  const std::array hidden{
      Computed{context.newSlot(), makeConstant(Value(std::int64_t{layout->oid}), oid)},
      Computed{context.newSlot(), makeConstant(Value(std::int64_t{1}), oid)}};
  BoundSource bound{logical::extended(logical::makeNode(std::move(rows)), hidden),
                    Scope(called, std::move(fields), outerScopes)};
  bound.scope.addHidden({"TABLEOID", logical::readOf({hidden[0].slot, oid}, "tableoid")});
  bound.scope.addHidden({"XMIN", logical::readOf({hidden[1].slot, oid}, "xmin")});
  return bound;
}

}  // namespace bennu
