#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace bennu {

// The name of a table or index. The schema is empty if it has none.
struct QualifiedName {
  std::string schema;
  std::string name;

  auto operator<=>(const QualifiedName&) const = default;

  // "SCHEMA.NAME", with no quotes.
  [[nodiscard]] std::string toString() const;
  // As it would be written in SQL.
  [[nodiscard]] std::string toSql() const;
};

// The name of something that a tenant can own: a view or a sequence.
struct OwnedName {
  std::string tenant;  // Empty if it is shared by all.
  QualifiedName name;

  auto operator<=>(const OwnedName&) const = default;
  [[nodiscard]] bool isSeenBy(const std::string& viewer) const {
    return tenant.empty() || tenant == viewer;
  }
};

// For messages: in double quotes, unless it is a plain upper-case word. Keywords are not quoted.
[[nodiscard]] std::string quoteIfNeeded(std::string_view name);

}  // namespace bennu
