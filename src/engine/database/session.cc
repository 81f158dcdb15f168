#include "engine/database/session.h"

#include <utility>
#include <vector>

namespace bennu {

Session::Session(std::shared_ptr<Engine> engine, SessionSettings settings)
    : engine_(std::move(engine)),
      settings_(std::move(settings)),
      activity_(engine_->monitor(), settings_.tenant),
      transaction_(engine_->catalogManager(), engine_->memory(), engine_->pool()),
      block_(*engine_, transaction_, settings_, activity_) {
  if (settings_.asOf) transaction_.setAsOf(*settings_.asOf, settings_.tenant);
}

BindContext Session::bindContext(const Catalog& catalog,
                                 std::vector<DataType> parameterTypes) const {
  return {.catalog = catalog,
          .schema = settings_.schema,
          .parameterTypes = std::move(parameterTypes),
          .tenant = settings_.tenant,
          .asOf = settings_.asOf,
          .sequences = &engine_->catalogManager().sequences(),
          .currentValues = currentValues_.get(),
          .userFunctions = &engine_->functions(),
          .isReadOnly = isReadOnly()};
}

void Session::requireWritable() const {
  if (settings_.isReadOnly || engine_->isReadOnly()) {
    fail(ErrorCode::ReadOnlyConnection,
         "The connection was opened with ReadOnly, and cannot write.");
  }
  if (block_.isReadOnly()) fail(ErrorCode::ReadOnlyConnection, "The transaction is read-only.");
}

}  // namespace bennu
