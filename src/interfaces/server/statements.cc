#include "interfaces/server/statements.h"

#include <bennu/bennu.h>

#include <algorithm>

namespace bennu::server {

Prepared::Prepared(const StatementContext& context, std::shared_ptr<const std::string> script,
                   std::vector<Token> tokens, std::vector<Oid> types)
    : context_(context),
      script_(std::move(script)),
      tokens_(std::move(tokens)),
      types_(std::move(types)) {
  if (tokens_.empty() || SessionCommands::handles(tokens_)) return;
  translate();
  if (statement_) inferParameterTypes();
}

void Prepared::translate() try {
  Identity identity = context_.identity;
  identity.schema = context_.connection.getSchema();
  translation_.emplace(*script_, tokens_, identity, context_.commands.makesUpserts());
  if (context_.commands.queryFor(tokens_)) return;
  statement_ = prepare(translation_->sql());
  if (!translation_->upsertedTable().empty()) requireKey(translation_->upsertedTable());
  settingsVersion_ = context_.commands.version();
} catch (const SQLException& error) {
  throw toClientError(error);
}

std::shared_ptr<PreparedStatement> Prepared::prepare(const std::string& sql) const {
  auto statement = std::make_shared<PreparedStatement>(context_.connection.prepareStatement(sql));
  statement->setProgressCallback([&context = context_, running = statement.get()](const Progress&) {
    if (context.shouldCancel()) running->cancel();
  });
  return statement;
}

void Prepared::inferParameterTypes() try {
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
} catch (const SQLException& error) {
  throw toClientError(error);
}

std::shared_ptr<PreparedStatement> Prepared::take() {
  if (!translation_) return nullptr;
  if (!statement_) return prepare(context_.commands.queryFor(tokens_).value_or(""));
  if (settingsVersion_ != context_.commands.version()) translate();
  // If a portal still holds the statement, prepare another, because executing it again would close
  // that portal's rows.
  return statement_.use_count() == 1 ? statement_ : prepare(translation_->sql());
}

void Prepared::requireKey(const std::vector<std::string>& table) const {
  const std::string schema = table.size() > 1 ? table.front() : context_.connection.getSchema();
  if (context_.connection.getMetaData().getPrimaryKeys({}, schema, table.back()).next()) return;
  // If the table does not exist, this call throws the more accurate error.
  std::ignore = statement_->getMetaData();
  refuse("42P10",
         "{} has no primary key, so with bennu.insert_as_upsert a retry would add its rows twice.",
         table.back());
}

std::vector<WireColumn> Prepared::describe(const PreparedStatement& statement) try {
  return described.emplace(columnsOf(statement.getMetaData()));
} catch (const SQLException& error) {
  throw toClientError(error);
}

void Prepared::requireAsDescribed(const ResultSetMetaData& columns) const {
  // With parameters, a column's type can depend on their values. That difference is allowed,
  // because the results are converted to the described type.
  const auto isSame = [&](const WireColumn& then, const WireColumn& now) {
    return then.label == now.label && (then.type == now.type || !types_.empty());
  };
  if (!described || std::ranges::equal(*described, columnsOf(columns), isSame)) return;
  ClientError changed(
      states::notSupported,
      "The statement's columns have changed since it was described. Prepare it again.");
  changed.routine = "RevalidateCachedQuery";
  throw changed;  // NOLINT(misc-throw-by-value-catch-by-reference)
}

ClientError Prepared::toClientError(const SQLException& error) const {
  ClientError told(error);
  if (translation_ && error.getLine() > 0)
    told.position = translation_->positionIn(*script_, error.getLine(), error.getColumn());
  return told;
}

}  // namespace bennu::server
