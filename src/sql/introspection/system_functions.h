// The functions that read the catalog or act on the session, such as pg_get_indexdef() and
// nextval().
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "sql/introspection/viewpoint.h"

namespace bennu::introspection {

using Arguments = std::span<const Value>;

// One signature of such a function.
struct SystemFunction {
  using Body = std::function<Value(const Viewpoint& view, Arguments arguments)>;

  std::string name;  // The name is in upper case.
  std::vector<DataType> parameters;
  std::size_t required = 0;  // The parameters after these may be left out.
  DataType result;
  Body body;
  // Whether it has an effect, and so must be called exactly once for each row.
  bool isVolatile = false;
  bool takesNulls = false;  // If this is not set, a NULL argument makes the result NULL.
};

// `signature` is written as "name(type, type?) type", with PostgreSQL's short names of types. A
// question mark follows an optional parameter.
[[nodiscard]] SystemFunction makeSystemFunction(std::string_view signature,
                                                SystemFunction::Body body);

// The list lives as long as the process.
[[nodiscard]] const std::vector<SystemFunction>& systemFunctions();

// These convert between the OID and the text of a type such as regclass. The first returns NULL if
// there is no such object.
[[nodiscard]] Value oidNamed(const Viewpoint& view, Domain domain, std::string_view name);
[[nodiscard]] Value requireOidNamed(const Viewpoint& view, Domain domain, std::string_view name);
[[nodiscard]] std::string nameOfOid(const Viewpoint& view, Domain domain, std::int64_t oid);

// Returns NEXTVAL, CURRVAL or SETVAL of a sequence, for the arguments after the first.
[[nodiscard]] Value callOnSequence(const Viewpoint& view, std::string_view function,
                                   const SequencePtr& sequence, Arguments arguments);

void addCatalogFunctions(std::vector<SystemFunction>& functions);
void addSessionFunctions(std::vector<SystemFunction>& functions);

}  // namespace bennu::introspection
