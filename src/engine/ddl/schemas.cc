// CREATE SCHEMA, DROP SCHEMA and USE.
#include <algorithm>

#include "base/common/name_suggestions.h"
#include "engine/ddl/ddl.h"
#include "sql/binder/privileges.h"
#include "storage/catalog/listing.h"
#include "storage/catalog/system_tables.h"

namespace bennu {
namespace {

bool exists(const Catalog& catalog, const std::string& schema) {
  return schema == systemSchema || catalog.schemas().contains(schema);
}

// Returns the names of the tables, views and sequences in a schema, in lists that the DROP
// statements take.
struct SchemaContents {
  SchemaContents(const CommandContext& context, const Catalog& catalog, const ast::Name& schema) {
    for (const Relation& relation : relationsSeenBy(catalog, "")) {
      if (relation.index || relation.name.name.schema != schema.text ||
          relation.table->is<StreamDefinition>())
        continue;
      (relation.table->is<ViewDefinition>() ? views : tables)
          .push_back({schema.text, {relation.name.name.name, schema.position}});
    }
    for (const SequenceRecord& record :
         context.transaction().catalogManager().sequences().list(catalog)) {
      if (record.name.tenant.empty() && record.name.name.schema == schema.text)
        sequences.push_back({schema.text, {record.name.name.name, schema.position}});
    }
  }

  std::vector<ast::TableName> views;
  std::vector<ast::TableName> tables;
  std::vector<ast::TableName> sequences;
};

void dropContents(CommandContext context, const ast::Name& schema) {
  const SchemaContents contents(context, context.transaction().catalog().latest()->catalog, schema);
  context.isImmediate = false;
  if (!contents.views.empty()) execute(context, ast::DropView{contents.views, true, true});
  if (!contents.tables.empty()) execute(context, ast::DropTable{contents.tables, true, true});
  execute(context, ast::DropSequence{contents.sequences, true, true});
}

void requireSchema(const Catalog& catalog, const ast::Name& name) {
  if (name.text.empty() || exists(catalog, name.text)) return;
  std::vector<std::string> known;
  for (const std::string& schema : catalog.schemas()) known.push_back(quoteIfNeeded(schema));
  failAt(name.position, ErrorCode::SchemaNotFound, "No schema {} has been created.{}",
         quoteIfNeeded(name.text), didYouMean(name.text, known));
}

}  // namespace

void execute(const CommandContext& context, const ast::CreateSchema& create) {
  context.requireNoTenant(create.name.position, "create a schema");
  SchemaChange change = context.beginChange();
  const ast::Name& name = create.name;
  context.requireDefaultPrivileges(name.position, "CREATE SCHEMA");
  // The schema public is always there. Dropping it only empties it, after which it can be
  // "created".
  if (name.text.empty() && SchemaContents(context, change.catalog(), name).tables.empty()) return;
  if (name.text.empty() || exists(change.catalog(), name.text)) {
    if (create.ifNotExists) return;
    failAt(name.position, ErrorCode::SchemaExists, "There is already a schema {}.",
           quoteIfNeeded(name.text));
  }
  if (name.text.find(':') != std::string::npos) {
    failAt(name.position, ErrorCode::IllegalData, "The name {} has a colon, which is not allowed.",
           quoteIfNeeded(name.text));
  }
  if (name.text == temporarySchema)
    failAt(name.position, ErrorCode::SchemaExists,
           "The schema {} is reserved for temporary tables.", name.text);
  change.setSchema(name.text, /*exists=*/true);
  context.apply(change);
}

void execute(const CommandContext& context, const ast::DropSchema& drop) {
  context.requireNoTenant(drop.name.position, "drop a schema");
  const ast::Name& name = drop.name;
  const CatalogVersionPtr before = context.transaction().catalog().latest();
  if (drop.ifExists && !name.text.empty() && !exists(before->catalog, name.text)) return;
  requireSchema(before->catalog, name);
  requirePrivilegesOnSchema(context.bindContext(before->catalog), name.text, ownership,
                            name.position);
  if (drop.cascades) dropContents(context, name);
  SchemaChange change = context.beginChange();
  for (const Relation& relation : allRelations(change.catalog())) {
    if (relation.index || relation.name.name.schema != name.text) continue;
    failAt(name.position, ErrorCode::SchemaNotEmpty, "The schema {} still has tables, such as {}.",
           quoteIfNeeded(name.text), relation.name.name.toSql());
  }
  // In Phoenix, a sequence's name may have any schema, whether that exists or not.
  const std::vector<ast::TableName> sequences =
      SchemaContents(context, change.catalog(), name).sequences;
  if (context.session.isPostgres() && !sequences.empty())
    failAt(name.position, ErrorCode::SchemaNotEmpty,
           "The schema {} still has sequences, such as {}.", quoteIfNeeded(name.text),
           quoteIfNeeded(sequences.front().name.text));
  if (name.text.empty()) return;
  change.setSchema(name.text, /*exists=*/false);
  context.apply(change);
}

void execute(const CommandContext& context, const ast::UseSchema& use) {
  if (use.name) requireSchema(context.transaction().catalog().latest()->catalog, *use.name);
  context.session.useSchema(use.name ? use.name->text : "");
}

}  // namespace bennu
