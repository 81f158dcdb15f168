// COMMENT, GRANT, REVOKE and OWNER TO.
#include <algorithm>

#include "base/common/error.h"
#include "base/common/text.h"
#include "engine/ddl/constraints.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/sequences.h"
#include "sql/binder/name_resolution.h"

namespace bennu {
namespace {

using ObjectKind = ast::Object::Kind;

// Changes the details of one object. `all` are the privileges that apply to its kind.
using DetailsEdit = std::function<void(ObjectDetails& details, Privileges all)>;

void editSchema(const CommandContext& context, SchemaChange& change, const ast::Name& name,
                const DetailsEdit& edit) {
  if (!name.text.empty() && !change.catalog().schemas().contains(name.text))
    failAt(name.position, ErrorCode::SchemaNotFound, "No schema {} has been created.",
           quoteIfNeeded(name.text));
  requirePrivilegesOnSchema(context.bindContext(change.catalog()), name.text, ownership,
                            name.position);
  ObjectDetails details = change.catalog().detailsOfSchema(name.text);
  edit(details, privileges::ofSchema);
  change.setDetailsOfSchema(name.text, std::move(details));
}

void editRelation(const CommandContext& context, SchemaChange& change, const ast::TableName& name,
                  const DetailsEdit& edit) {
  const BindContext binding = context.bindContext(change.catalog());
  if (const SequencePtr sequence =
          findRelation(change.catalog(), {"", binding.qualify(name)})
              ? nullptr
              : findOwnSequence(context, change.catalog(), name, /*ifExists=*/true)) {
    ObjectDetails details = change.catalog().detailsOfSequence(sequence->name());
    edit(details, privileges::ofSequence);
    return change.setDetailsOfSequence(sequence->name(), std::move(details));
  }
  Table table = *resolveTableOrView(binding, name);
  if (table.is<SystemTable>())
    failAt(name.name.position, ErrorCode::ReadOnlyTable, "{} is read-only.", table.name.toSql());
  edit(table.details, privileges::ofTable);
  change.put(std::move(table));
}

void editDetails(const CommandContext& context, SchemaChange& change, const ast::Object& object,
                 const DetailsEdit& edit) {
  const ast::Name& name = object.name.name;
  context.requireNoTenant(name.position, "change comments, owners or privileges");
  if (object.kind == ObjectKind::Relation) return editRelation(context, change, object.name, edit);
  if (object.kind == ObjectKind::Schema) return editSchema(context, change, name, edit);
  std::vector<QualifiedName> members;
  if (object.kind == ObjectKind::TablesOfSchema) {
    for (const Relation& relation : relationsSeenBy(change.catalog(), "")) {
      if (!relation.index) members.push_back(relation.name.name);
    }
  } else {
    for (const SequenceRecord& record :
         context.transaction().catalogManager().sequences().list(change.catalog())) {
      if (record.name.tenant.empty()) members.push_back(record.name.name);
    }
  }
  for (const QualifiedName& member : members) {
    if (member.schema == name.text)
      editRelation(context, change, {member.schema, {member.name, name.position}}, edit);
  }
}

// Returns the name under which a user logs in, which is empty for PUBLIC.
std::string userNamed(const CommandContext& context, const ast::Name& name) {
  if (name.text == "PUBLIC") return "";
  const bool isCurrent =
      !name.isQuoted &&
      (name.text == "CURRENT_USER" || name.text == "SESSION_USER" || name.text == "CURRENT_ROLE");
  if (isCurrent) return context.session.settings().principal.user;
  return name.isQuoted && !context.session.isPostgres() ? name.text : postgres::swapCase(name.text);
}

// A user from whom anything is revoked also stops counting as an owner, who could read the rows in
// other ways.
void changeGrant(ObjectDetails& details, const std::string& user, Privileges changed, bool grants) {
  auto grant = std::ranges::lower_bound(details.grants, user, {}, &Grant::user);
  if (grant == details.grants.end() || grant->user != user)
    grant = details.grants.insert(grant, {user});
  grant->granted = grants ? grant->granted | changed : grant->granted & ~changed;
  grant->revoked = (grants ? grant->revoked & ~changed : grant->revoked | changed) & ~ownership;
  if (grant->revoked != 0) grant->revoked |= ownership;
}

std::string* commentOfConstraint(Table& table, const std::string& name) {
  if (!table.hasRowId() && table.primaryKeyName() == name) return &table.keyComment;
  if (const auto check = std::ranges::find(table.checks, name, &CheckConstraint::name);
      check != table.checks.end())
    return &check->comment;
  if (const auto key = std::ranges::find(table.foreignKeys, name, &ForeignKey::name);
      key != table.foreignKeys.end())
    return &key->comment;
  Index* index = table.findIndex(name);
  return index && index->isConstraint ? &index->comment : nullptr;
}

// Sets the comment of a column, a constraint or an index. Returns false if the object is none of
// these.
bool commentOnPart(const CommandContext& context, SchemaChange& change, const ast::Object& object,
                   const std::string& text) {
  const BindContext binding = context.bindContext(change.catalog());
  const std::optional<Relation> found =
      object.kind == ObjectKind::Relation
          ? findRelation(change.catalog(), {"", binding.qualify(object.name)})
          : std::nullopt;
  if (object.kind == ObjectKind::Schema ||
      (object.kind == ObjectKind::Relation && !(found && found->index)))
    return false;
  context.requireNoTenant(object.name.name.position, "change comments");
  const Relation relation = resolveRelation(binding, object.name);
  Table table = *relation.table;
  if (table.is<SystemTable>())
    failAt(object.name.name.position, ErrorCode::ReadOnlyTable, "{} is read-only.",
           table.name.toSql());
  std::string* comment = relation.index ? &table.findIndex(relation.index->name)->comment : nullptr;
  if (object.kind == ObjectKind::Column)
    comment = &std::ranges::find(table.columns, resolveColumn(table, {.name = object.part}).id,
                                 &Column::id)
                   ->comment;
  if (object.kind == ObjectKind::Constraint) comment = commentOfConstraint(table, object.part.text);
  if (!comment) failNoConstraint(table, object.part);
  *comment = text;
  change.put(std::move(table));
  return true;
}

}  // namespace

void execute(const CommandContext& context, const ast::Comment& comment) {
  const Column target{.name = "COMMENT", .type = TypeId::Varchar};
  const Value value =
      context.evaluate(comment.text, ErrorCode::ValueNotConstant, "A comment", &target).value;
  const std::string text(value.isNull() ? "" : value.as<std::string_view>());
  SchemaChange change = context.beginChange();
  if (!commentOnPart(context, change, comment.object, text))
    editDetails(context, change, comment.object,
                [&](ObjectDetails& details, Privileges /*all*/) { details.comment = text; });
  context.apply(change);
}

void execute(const CommandContext& context, const ast::ChangePrivileges& command) {
  SchemaChange change = context.beginChange();
  for (const ast::Object& object : command.objects) {
    editDetails(context, change, object, [&](ObjectDetails& details, Privileges all) {
      const Privileges changed = command.privileges.value_or(all);
      if ((changed & ~all) != 0)
        failAt(object.name.name.position, ErrorCode::BadProperty,
               "{} does not apply to an object of this kind.",
               privileges::names.at(std::countr_zero(static_cast<Privileges>(changed & ~all))));
      for (const ast::Name& user : command.users)
        changeGrant(details, userNamed(context, user), changed, command.grants);
    });
  }
  context.apply(change);
}

void execute(const CommandContext& context, const ast::ChangeOwner& command) {
  const std::string owner = userNamed(context, command.user);
  if (owner.empty())
    failAt(command.user.position, ErrorCode::BadProperty, "PUBLIC cannot be an owner.");
  SchemaChange change = context.beginChange();
  editDetails(context, change, command.object,
              [&](ObjectDetails& details, Privileges /*all*/) { details.owner = owner; });
  context.apply(change);
}

}  // namespace bennu
