// Checks what a user may do. Each function throws NotPrivileged, and does nothing inside a view.
#pragma once

#include "sql/binder/bind_context.h"
#include "storage/catalog/listing.h"

namespace bennu {

// Stands for the right to change or drop an object. No GRANT gives it.
inline constexpr Privileges ownership = 1U << 15U;

// The user must have all of `wanted`, and USAGE of the relation's schema.
void requirePrivileges(const BindContext& context, const Relation& relation, Privileges wanted,
                       Position at);

// `what` names the object in the message. `usual` is as in Principal::privilegesOn().
void requirePrivileges(const BindContext& context, const ObjectDetails& object, Privileges wanted,
                       std::string_view what, Position at, Privileges usual = 0);

void requirePrivilegesOnSchema(const BindContext& context, const std::string& schema,
                               Privileges wanted, Position at);

}  // namespace bennu
