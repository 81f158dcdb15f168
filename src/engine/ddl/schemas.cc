// CREATE SCHEMA, DROP SCHEMA and USE.
#include <algorithm>

#include "base/common/name_suggestions.h"
#include "engine/ddl/ddl.h"
#include "storage/catalog/listing.h"
#include "storage/catalog/system_tables.h"

namespace bennu {
namespace {

bool exists(const Catalog& catalog, const std::string& schema) {
  return schema == systemSchema || catalog.schemas().contains(schema);
}

void requireSchema(const Catalog& catalog, const ast::Name& name) {
  if (exists(catalog, name.text)) return;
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
  if (exists(change.catalog(), name.text)) {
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
  SchemaChange change = context.beginChange();
  const ast::Name& name = drop.name;
  if (drop.ifExists && !exists(change.catalog(), name.text)) return;
  requireSchema(change.catalog(), name);
  for (const Relation& relation : allRelations(change.catalog())) {
    if (relation.index || relation.name.name.schema != name.text) continue;
    failAt(name.position, ErrorCode::SchemaNotEmpty, "The schema {} still has tables, such as {}.",
           quoteIfNeeded(name.text), relation.name.name.toSql());
  }
  change.setSchema(name.text, /*exists=*/false);
  context.apply(change);
}

void execute(const CommandContext& context, const ast::UseSchema& use) {
  if (use.name) requireSchema(context.transaction().catalog().latest()->catalog, *use.name);
  context.session.useSchema(use.name ? use.name->text : "");
}

}  // namespace bennu
