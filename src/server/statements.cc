#include "server/statements.h"

#include <bennu/bennu.h>

#include <algorithm>

namespace bennu::server {

Prepared::Prepared(const StatementContext& context, std::shared_ptr<const std::string> script,
                   std::vector<Token> tokens, std::vector<Oid> types)
    : context_(context),
      script_(std::move(script)),
      tokens_(std::move(tokens)),
      types_(std::move(types)) {
  if (tokens_.empty() || SessionCommands::isOne(tokens_)) return;
  translation_.emplace(*script_, tokens_, context.identity, context.commands.makesUpserts());
  if (context.commands.queryFor(tokens_)) return;
  try {
    statement_ = prepare(translation_->sql());
    if (!translation_->upsertedTable().empty()) requireKey(translation_->upsertedTable());
    settleTypes();
  } catch (const SQLException& error) {
    throw placed(error);
  }
  // Only what the server runs itself is read again.
  tokens_ = {};
}

std::shared_ptr<PreparedStatement> Prepared::prepare(const std::string& sql) const {
  auto statement = std::make_shared<PreparedStatement>(context_.connection.prepareStatement(sql));
  statement->setProgressCallback([&context = context_, running = statement.get()](const Progress&) {
    if (context.isUnwanted()) running->cancel();
  });
  return statement;
}

void Prepared::settleTypes() {
  const auto isUnspecified = [](Oid type) {
    return type == oids::unspecified || type == oids::unknown;
  };
  types_.resize(std::max(types_.size(), translation_->bindCount()));
  if (std::ranges::none_of(types_, isUnspecified)) return;
  const ParameterMetaData binds = statement_->getParameterMetaData();
  for (int index = 1; index <= std::ssize(types_); ++index) {
    if (isUnspecified(types_[index - 1]))
      types_[index - 1] =
          index <= binds.getParameterCount() ? oidOf(binds.getParameterType(index)) : oids::text;
  }
}

std::shared_ptr<PreparedStatement> Prepared::take() {
  if (!translation_) return nullptr;
  if (!statement_) return prepare(context_.commands.queryFor(tokens_).value_or(""));
  // A run would close the rows of a portal that has it still.
  return statement_.use_count() == 1 ? statement_ : prepare(translation_->sql());
}

void Prepared::requireKey(const std::vector<std::string>& table) const {
  const std::string schema = table.size() > 1 ? table.front() : context_.connection.getSchema();
  if (context_.connection.getMetaData().getPrimaryKeys({}, schema, table.back()).next()) return;
  // This reports a table that is not there.
  std::ignore = statement_->getMetaData();
  refuse("42P10",
         "{} has no primary key, so with bennu.insert_as_upsert a retry would add its rows twice.",
         table.back());
}

std::vector<WireColumn> Prepared::describe(const PreparedStatement& statement) try {
  return described.emplace(columnsOf(statement.getMetaData()));
} catch (const SQLException& error) {
  throw placed(error);
}

ClientError Prepared::placed(const SQLException& error) const {
  ClientError told(error);
  if (translation_ && error.getLine() > 0)
    told.position = translation_->positionIn(*script_, error.getLine(), error.getColumn());
  return told;
}

}  // namespace bennu::server
