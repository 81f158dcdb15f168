#include "base/schema/outside_names.h"

#include <absl/strings/ascii.h>
#include <algorithm>
#include <map>
#include <set>

#include "base/common/error.h"
#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/schema/postgres_names.h"

namespace bennu {

std::string storedNameOf(std::string_view name, Dialect dialect) {
  if (!text::isValidUtf8(name)) fail(ErrorCode::IllegalData, "The name {:?} is not UTF-8.", name);
  if (name.find('\0') != std::string_view::npos)
    fail(ErrorCode::IllegalData, "The name {:?} has a NUL character.", name);
  const auto isNamePart = [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte >= 0x80;
  };
  if (!name.empty() && !absl::ascii_isdigit(name.front()) && std::ranges::all_of(name, isNamePart))
    return text::toUpper(name);
  return dialect == Dialect::Postgres ? postgres::swapCase(name) : std::string(name);
}

std::vector<std::string> distinctNames(std::vector<std::string> names) {
  if (names.size() > limits::columns)
    fail(ErrorCode::LimitExceeded, "There are {} columns, and the limit is {}.", names.size(),
         limits::columns);
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string base = names[i].empty() ? fmt::format("column{}", i + 1) : names[i];
    if (!names[i].empty() && ++uses[base] == 1) continue;
    names[i] = base;
    for (int number = std::max(uses[base], 2); !taken.insert(names[i]).second; ++number)
      names[i] = fmt::format("{}_{}", base, number);
  }
  return names;
}

std::vector<std::string> storedNamesOf(const std::vector<std::string>& names, Dialect dialect) {
  std::vector<std::string> stored;
  for (const std::string& name : names) stored.push_back(storedNameOf(name, dialect));
  return distinctNames(std::move(stored));
}

}  // namespace bennu
