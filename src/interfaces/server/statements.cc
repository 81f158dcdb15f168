#include "interfaces/server/statements.h"

#include <bennu/bennu.h>
#include <algorithm>

namespace bennu::server {
namespace {

bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

}  // namespace

Prepared::Prepared(const StatementContext& context, std::shared_ptr<const std::string> script,
                   std::string_view sql, std::vector<Oid> types)
    : context_(context), script_(std::move(script)), sql_(sql), declaredTypes_(std::move(types)) {
  if (sql_.empty()) return;
  statement_ = prepare();
  declaredTypes_.resize(std::max(declaredTypes_.size(), protocol::parameterCount(*statement_)));
}

std::shared_ptr<PreparedStatement> Prepared::prepare() const try {
  auto statement = std::make_shared<PreparedStatement>(context_.connection.prepareStatement(sql_));
  statement->setProgressCallback([&context = context_, running = statement.get()](const Progress&) {
    if (context.shouldCancel()) running->cancel();
  });
  return statement;
} catch (const SQLException& error) {
  throw toClientError(error);
}

std::shared_ptr<PreparedStatement> Prepared::take() {
  // If a portal still holds the statement, prepare another, because executing it again would close
  // that portal's rows.
  return statement_.use_count() <= 1 ? statement_ : prepare();
}

void Prepared::bind(PreparedStatement& statement, const Bind& bind) {
  if (bind.values.size() != declaredTypes_.size())
    refuse(states::protocolViolation, "The statement takes {} binds, and was given {}.",
           declaredTypes_.size(), bind.values.size());
  const std::size_t count = protocol::parameterCount(statement);
  for (std::size_t i = 0; i < count; ++i) {
    protocol::Parameter parameter{.declaredType = declaredTypes_[i],
                                  .bytes = bind.values[i],
                                  .isBinary = bind.valueFormats.isBinary(i)};
    if (parameter.bytes && parameter.isBinary && protocol::isUnspecified(parameter.declaredType))
      parameter.inferredType = describe().parameters[i];
    protocol::setParameter(statement, static_cast<int>(i) + 1, parameter);
  }
}

const protocol::Description& Prepared::describe() try {
  if (!description_)
    description_ = statement_ ? protocol::describe(*statement_, declaredTypes_)
                              : protocol::Description{declaredTypes_};
  return *description_;
} catch (const SQLException& error) {
  throw toClientError(error);
}

void Prepared::requireAsDescribed(const std::vector<protocol::Column>& columns) const {
  if (!description_ || description_->columns == columns) return;
  ClientError changed(
      states::notSupported,
      "The statement's columns have changed since it was described. Prepare it again.");
  changed.routine = "RevalidateCachedQuery";
  throw changed;  // NOLINT(misc-throw-by-value-catch-by-reference)
}

ClientError Prepared::toClientError(const SQLException& error) const {
  ClientError told(error);
  if (error.getLine() == 0) return told;
  std::string_view fromLine = sql_;
  for (int line = 1; line < error.getLine(); ++line)
    fromLine.remove_prefix(fromLine.find('\n') + 1);
  told.position =
      std::count_if(script_->data(), fromLine.data(), startsCharacter) + error.getColumn();
  return told;
}

}  // namespace bennu::server
