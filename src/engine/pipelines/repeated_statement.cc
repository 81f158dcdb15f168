#include "engine/pipelines/repeated_statement.h"

#include <utility>

#include "engine/pipelines/reshaping_check.h"

namespace bennu {

BindContext RepeatedStatement::contextFor(const Catalog& catalog,
                                          std::span<const TypedValue> binds) const {
  BindContext context = session_.bindContext(catalog, typesOf(binds));
  context.messages = messages_;
  return context;
}

void RepeatedStatement::check(const Catalog& catalog) const {
  BindContext context = contextFor(catalog, {});
  const BoundStatement bound = bindStatement(context, statement_);
  requireEachMessageAlone(*std::get<BoundWrite>(bound).source, context.initPlans, *messages_,
                          *table_);
}

void RepeatedStatement::prepareRun(std::span<const TypedValue> binds,
                                   const Cancellation& cancellation) {
  ReadPoint point = session_.transaction().readPoint(/*needsSnapshot=*/true);
  if (point.version->catalog.findTable(table_->id) != table_.get())
    fail(ErrorCode::TableChanged, "Another statement has changed {}.", table_->name.toSql());
  if (!compiled_ || !compiled_->isCurrent(*point.version)) {
    BindContext context = contextFor(point.version->catalog, binds);
    BoundStatement bound = bindStatement(context, statement_);
    compiled_ =
        std::make_unique<CompiledStatement>(session_, *point.version, context, std::move(bound));
  }
  compiled_->prepareRun(std::move(point), binds, cancellation);
}

void RepeatedStatement::write(std::span<const TypedValue> binds, const Cancellation& cancellation) {
  session_.transaction().runStatement([&] {
    prepareRun(binds, cancellation);
    (void)compiled_->runWrite(compiled_->point());
  });
}

Result& RepeatedStatement::query(std::span<const TypedValue> binds,
                                 const Cancellation& cancellation) {
  prepareRun(binds, cancellation);
  return *compiled_->runQuery().result;
}

}  // namespace bennu
