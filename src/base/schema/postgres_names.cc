#include "base/schema/postgres_names.h"

#include <algorithm>

#include "base/common/text.h"

namespace bennu::postgres {

std::string swapCase(std::string_view name) {
  std::string upper = text::toUpper(name);
  std::string lower = text::toLower(name);
  if (name == lower && text::toLower(upper) == name) return upper;
  return name == upper && text::toUpper(lower) == name ? lower : std::string(name);
}

std::string shownSchema(std::string_view stored) {
  return stored.empty() ? "public" : swapCase(stored);
}

std::string storedSchema(std::string_view shown) {
  return shown == "public" ? "" : swapCase(shown);
}

std::string joinNames(std::span<const std::string> names) {
  std::string shown;
  for (const std::string& name : names) shown += (shown.empty() ? "" : "_") + swapCase(name);
  std::ranges::replace(shown, ':', '_');
  return swapCase(shown);
}

}  // namespace bennu::postgres
