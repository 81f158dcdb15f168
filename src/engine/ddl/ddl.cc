#include "engine/ddl/ddl.h"

#include <algorithm>

#include "base/common/overloaded.h"
#include "sql/binder/name_resolution.h"
#include "storage/catalog/system_tables.h"

namespace bennu {

Column& resolveColumnToChange(Table& table, const ast::ColumnName& name) {
  return *std::ranges::find(table.columns, resolveColumn(table, name).id, &Column::id);
}

void requireFreeName(const Catalog& catalog, const OwnedName& owned, Position at) {
  const QualifiedName& name = owned.name;
  if (const std::optional<Relation> other = findRelation(catalog, owned)) {
    failAt(at, ErrorCode::TableExists, "There is already {} named {}.",
           other->index ? "an index" : "a table or view", name.toSql());
  }
  if (name.schema == systemSchema) {
    failAt(at, ErrorCode::ReadOnlyTable, "The schema {} is read-only.", systemSchema);
  }
  if (name.toString().find(':') != std::string::npos) {
    failAt(at, ErrorCode::IllegalData, "The name {} has a colon, which is not allowed.",
           name.toSql());
  }
}

bool isNameFree(const Catalog& catalog, const OwnedName& owned, Position at, bool ifNotExists) {
  if (ifNotExists && findRelation(catalog, owned)) return false;
  requireFreeName(catalog, owned, at);
  return true;
}

bool onlyAdds(const ast::Statement::Node& statement) {
  const auto actionAdds = [](const ast::AlterTable::Action& action) {
    using enum ast::AlterColumn::Action;
    if (const auto* column = std::get_if<ast::AlterColumn>(&action))
      return column->action == SetDefault || column->action == SetNotNull ||
             column->action == AddIdentity;
    return !std::holds_alternative<ast::DropColumns>(action) &&
           !std::holds_alternative<ast::DropConstraint>(action);
  };
  return std::visit(
      Overloaded{
          [](const ast::CreateTable& create) { return create.onCommit != OnCommit::Drop; },
          [](const ast::AlterRange& alter) {
            return alter.action != ast::AlterRange::Action::Drop;
          },
          [&](const ast::AlterTable& alter) {
            return std::ranges::all_of(alter.actions, actionAdds);
          },
          []<typename Node>(const Node&) {
            return std::same_as<Node, ast::CreateView> || std::same_as<Node, ast::RedefineView> ||
                   std::same_as<Node, ast::CreateIndex> || std::same_as<Node, ast::AlterIndex> ||
                   std::same_as<Node, ast::CreateSchema> ||
                   std::same_as<Node, ast::CreateSequence> ||
                   std::same_as<Node, ast::CreateStream> ||
                   std::same_as<Node, ast::CreatePipeline> ||
                   std::same_as<Node, ast::AlterPipeline> ||
                   std::same_as<Node, ast::CreateFunction> || std::same_as<Node, ast::AddColumns> ||
                   std::same_as<Node, ast::SetProperties> || std::same_as<Node, ast::Comment>;
          }},
      statement);
}

}  // namespace bennu
