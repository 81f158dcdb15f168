#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/schema/postgres_names.h"
#include "sql/introspection/objects.h"
#include "sql/introspection/session_access.h"
#include "storage/catalog/current_values.h"

namespace bennu::introspection {

// The catalog as one statement of one session sees it. It is thread-safe, and the statement's plan
// keeps it alive.
struct Viewpoint {
  Catalog catalog;
  std::string tenant;
  Principal principal;
  std::vector<std::string> searchPath;  // These are stored names.
  bool isReadOnly = false;
  Sequences& sequences;
  CurrentValues& currentValues;
  SessionAccess& session;

  // The objects are listed when they are first needed.
  [[nodiscard]] const Objects& objects() const;

  // Finds a relation by a name that is written as in SQL. Returns null if there is none.
  [[nodiscard]] const Class* findClassNamed(std::string_view sql) const;

  // Returns whether the search path finds the relation by its name alone.
  [[nodiscard]] bool isVisible(const Class& entry) const;

  // Returns the relation's name in SQL, with its schema if that is needed.
  [[nodiscard]] std::string sqlNameOf(const Class& entry) const;

  // Throws NotPrivileged unless the user has one of `wanted` on the sequence.
  void requirePrivilege(const Sequence& sequence, Privileges wanted) const;

  mutable std::once_flag isListed;
  mutable std::optional<Objects> listed;
};

using ViewpointPtr = std::shared_ptr<const Viewpoint>;

// Splits a name such as public."Orders" into its stored parts. Throws Syntax if it is malformed.
[[nodiscard]] std::vector<std::string> splitName(std::string_view sql);

// Returns the privileges that everyone has on a schema until they are revoked.
[[nodiscard]] inline Privileges usualPrivilegesOn(std::string_view schema) {
  if (schema == temporarySchema) return privileges::ofSchema;
  return schema.empty() || schema == "SYSTEM" || schema == postgres::catalogSchema ||
                 schema == postgres::informationSchema
             ? privileges::usage
             : 0;
}

}  // namespace bennu::introspection
