// Binds the calls and casts that read the catalog or act on the session.
#pragma once

#include "sql/binder/bind_context.h"

namespace bennu {

[[nodiscard]] bool isSystemFunction(std::string_view name);
[[nodiscard]] ExprPtr callSystemFunction(BindContext& context, std::string_view name,
                                         std::vector<ExprPtr> arguments, Position at);

// Binds NEXTVAL, CURRVAL or SETVAL of a sequence whose name is a constant. `arguments` are those
// after the name.
[[nodiscard]] ExprPtr callOnNamedSequence(BindContext& context, std::string_view function,
                                          std::string_view name, std::vector<ExprPtr> arguments,
                                          Position at);

// Returns the ctid of the row of `table` that has the key `key`.
[[nodiscard]] ExprPtr addressOfRow(BindContext& context, std::uint32_t table,
                                   std::vector<ExprPtr> key, Position at);
// Returns a condition on `key` that holds only for the row whose ctid is `address`.
[[nodiscard]] ExprPtr hasAddress(BindContext& context, std::uint32_t table,
                                 std::span<const ExprPtr> key, const ExprPtr& address, Position at);

// These convert text to a type such as regclass, and back.
[[nodiscard]] ExprPtr castToOid(BindContext& context, const ExprPtr& name, const DataType& type,
                                Position at);
[[nodiscard]] ExprPtr nameOfObject(BindContext& context, const ExprPtr& oid, Position at);

}  // namespace bennu
