#include "sql/binder/view_context.h"

#include <utility>

#include "base/common/limits.h"
#include "sql/parser/parser.h"

namespace bennu {

ViewContext::ViewContext(BindContext& context, const Table& view)
    : context_(context),
      statement_(parseStatement(view.as<ViewDefinition>().text, view.as<ViewDefinition>().dialect)),
      definer_(context, view.as<ViewDefinition>().dialect, view.as<ViewDefinition>().schema),
      outerTenant_(context.tenant) {
  if (context.viewNesting >= limits::queryNesting)
    fail(ErrorCode::LimitExceeded, "Views are nested more than {} deep.", limits::queryNesting);
  ++context.viewNesting;

  outerOwner_ = std::exchange(context.owner, view.tenant);
  if (!view.tenant.empty()) context.tenant = view.tenant;
}

ViewContext::~ViewContext() {
  --context_.viewNesting;

  context_.owner = std::move(outerOwner_);
  context_.tenant = std::move(outerTenant_);
}

}  // namespace bennu
