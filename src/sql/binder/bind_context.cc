#include "sql/binder/bind_context.h"

#include "base/common/error.h"
#include "sql/binder/name_resolution.h"

namespace bennu {

const introspection::ViewpointPtr& BindContext::viewpoint(Position at) {
  if (!session)
    failAt(at, ErrorCode::NonDeterministicIndex,
           "An index, a CHECK or a TTL cannot depend on the catalog or the session.");
  if (!sharedViewpoint) {
    sharedViewpoint = std::make_shared<const introspection::Viewpoint>(
        catalog, tenant, principal, searchPath.empty() ? std::vector{schema} : searchPath,
        isReadOnly, *sequences, *currentValues, *session);
  }
  return sharedViewpoint;
}

QualifiedName BindContext::qualify(const ast::TableName& name) const {
  if (name.schema) return qualifyPermanent(name);
  if (viewNesting == 0 && catalog.hasTemporary(name.name.text))
    return {std::string(temporarySchema), name.name.text};
  for (const std::string& each : searchPath) {
    if (searchPath.size() > 1 && findRelation(catalog, {owner, {each, name.name.text}}))
      return {each, name.name.text};
  }
  return qualifyPermanent(name);
}

QualifiedName BindContext::qualifySequence(const ast::TableName& name) const {
  for (const std::string& each : name.schema ? std::vector<std::string>() : searchPath) {
    const QualifiedName candidate{each, name.name.text};
    if (sequences->find(catalog, {owner, candidate}) || sequences->find(catalog, {"", candidate}))
      return candidate;
  }
  return qualifyPermanent(name);
}

}  // namespace bennu
