// A JSONB value is compact JSON text in a canonical form, so that equal documents have equal bytes.
// An object's members are sorted by the length and then the bytes of their names, and no name
// repeats.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bennu::json {

using Members = std::vector<std::pair<std::string, std::string_view>>;

// These split compact text, which must be an array or an object. The views point into it.
[[nodiscard]] std::vector<std::string_view> elementsOf(std::string_view array);
[[nodiscard]] Members membersOf(std::string_view object);

// These return nothing if `parent` is of another kind or has no such part. Of members that have the
// same name, the last counts.
[[nodiscard]] std::optional<std::string_view> findMember(std::string_view parent,
                                                         std::string_view name);
[[nodiscard]] std::optional<std::string_view> findElement(std::string_view parent,
                                                          std::size_t index);

// Appends bytes that sort as JSON numbers do by their values, whatever their size or their
// spelling.
void appendNumberKey(std::string& key, std::string_view number);

// These build compact text, and keep the order of what they are given.
[[nodiscard]] std::string arrayOf(const std::vector<std::string_view>& elements);
[[nodiscard]] std::string objectOf(const Members& members);

// Sorts members into the canonical order. Of those that have the same name, the last is kept.
[[nodiscard]] Members sorted(Members members);

// Returns the canonical form of compact text. Throws LimitExceeded if it is nested too deeply.
[[nodiscard]] std::string canonical(std::string_view compact);

// Returns compact text with a space after each comma and colon, as PostgreSQL writes JSONB.
[[nodiscard]] std::string spaced(std::string_view compact);

}  // namespace bennu::json
