// What COMMENT, GRANT and OWNER TO record about a table, a view, a schema or a sequence.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

// A set of privileges, as bits.
using Privileges = std::uint16_t;

namespace privileges {

inline constexpr Privileges insert = 1U << 0U;
inline constexpr Privileges select = 1U << 1U;
inline constexpr Privileges update = 1U << 2U;
inline constexpr Privileges remove = 1U << 3U;
inline constexpr Privileges truncate = 1U << 4U;
inline constexpr Privileges references = 1U << 5U;
inline constexpr Privileges trigger = 1U << 6U;
inline constexpr Privileges usage = 1U << 7U;
inline constexpr Privileges create = 1U << 8U;

inline constexpr Privileges ofTable = usage - 1;
inline constexpr Privileges ofSchema = usage | create;
inline constexpr Privileges ofSequence = usage | select | update;

// The name and PostgreSQL's letter of each privilege, in the order of their bits.
inline constexpr auto names =
    std::to_array<std::string_view>({"INSERT", "SELECT", "UPDATE", "DELETE", "TRUNCATE",
                                     "REFERENCES", "TRIGGER", "USAGE", "CREATE"});
inline constexpr std::string_view letters = "arwdDxtUC";

}  // namespace privileges

// How one user's privileges on an object differ from those that the user has by default.
struct Grant {
  std::string user;  // This is empty for PUBLIC, which stands for every user.
  Privileges granted = 0;
  Privileges revoked = 0;
};

struct ObjectDetails {
  std::string comment;
  std::string owner;          // A user who has every privilege on the object, or empty.
  std::vector<Grant> grants;  // These are sorted by user, so PUBLIC comes first.
};

// Who a connection acts for.
struct Principal {
  std::string user = "bennu";
  bool isPrivileged = true;          // A privileged connection may do anything.
  bool hasDefaultPrivileges = true;  // If this is not set, the user has only what is granted.

  bool operator==(const Principal&) const = default;

  // `usual` is what everyone has on such an object until it is revoked.
  [[nodiscard]] Privileges privilegesOn(const ObjectDetails& object, Privileges usual = 0) const {
    constexpr Privileges all = UINT16_MAX;
    if (isPrivileged || (!object.owner.empty() && object.owner == user)) return all;
    Privileges held = hasDefaultPrivileges ? all : usual;
    Privileges grantedToAll = 0;
    for (const Grant& grant : object.grants) {
      if (grant.user.empty()) grantedToAll = grant.granted;
      if (grant.user.empty() || grant.user == user) held = (held & ~grant.revoked) | grant.granted;
    }
    return held | grantedToAll;
  }
};

}  // namespace bennu
