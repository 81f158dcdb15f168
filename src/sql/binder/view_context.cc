#include "sql/binder/view_context.h"

#include <utility>

#include "base/common/limits.h"
#include "sql/parser/parser.h"

namespace bennu {

ViewContext::ViewContext(BindContext& context, const Table& view)
    : context_(context),
      statement_(parseStatement(view.as<ViewDefinition>().text)),
      outerTenant_(context.tenant) {
  if (context.viewNesting >= limits::queryNesting)
    fail(ErrorCode::LimitExceeded, "Views are nested more than {} deep.", limits::queryNesting);
  ++context.viewNesting;
  outerSchema_ = std::exchange(context.schema, view.as<ViewDefinition>().schema);
  outerOwner_ = std::exchange(context.owner, view.tenant);
  if (!view.tenant.empty()) context.tenant = view.tenant;
}

ViewContext::~ViewContext() {
  --context_.viewNesting;
  context_.schema = std::move(outerSchema_);
  context_.owner = std::move(outerOwner_);
  context_.tenant = std::move(outerTenant_);
}

}  // namespace bennu
