#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace bennu {

// The name of a table or index. `schema` is empty if the object is not in a schema.
struct QualifiedName {
  std::string schema;
  std::string name;

  auto operator<=>(const QualifiedName&) const = default;

  // Returns "SCHEMA.NAME", with no quotes.
  [[nodiscard]] std::string toString() const;
  // Returns the name as it would be written in SQL, with quotes where they are needed.
  [[nodiscard]] std::string toSql() const;
};

// The name of an object that a tenant can own, such as a view or a sequence.
struct OwnedName {
  std::string tenant;  // The owner, or empty if all tenants share the object.
  QualifiedName name;

  auto operator<=>(const OwnedName&) const = default;
  [[nodiscard]] bool isSeenBy(const std::string& viewer) const {
    return tenant.empty() || tenant == viewer;
  }
};

// Formats an identifier for a message. The identifier is put in double quotes unless it is a plain
// upper-case word. Keywords are not quoted.
[[nodiscard]] std::string quoteIfNeeded(std::string_view name);

}  // namespace bennu
