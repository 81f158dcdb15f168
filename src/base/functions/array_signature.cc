#include "base/functions/array_signature.h"

#include <fmt/format.h>
#include <array>

namespace bennu {
namespace {

std::string describeRoles(std::span<const Role> roles) {
  constexpr auto names = std::to_array({"T ARRAY", "T", "BIGINT", "VARCHAR"});
  std::string parameterText;
  for (const Role role : roles) {
    parameterText += fmt::format("{}{}", parameterText.empty() ? "" : ", ",
                                 names.at(static_cast<std::size_t>(role)));
  }
  return parameterText;
}

}  // namespace

std::optional<std::vector<DataType>> fitRoles(std::span<const Role> roles, TypeList types) {
  if (roles.size() != types.size()) return std::nullopt;
  std::vector<DataType> elements;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const DataType& type = types[i];
    if (type.isNull()) continue;
    if (roles[i] == Role::Array ? !type.isArray() : type.isArray()) return std::nullopt;
    if (roles[i] == Role::Integer && !type.isIntegral()) return std::nullopt;
    if (roles[i] == Role::Text && !type.isText()) return std::nullopt;
    if (roles[i] <= Role::Element) elements.push_back(type.scalarType());
  }
  const std::optional<DataType> element = widestOf(elements);
  if (!element) return std::nullopt;

  const std::array<DataType, 4> ofRole{DataType::arrayOf(*element), *element, TypeId::BigInt,
                                       TypeId::Varchar};
  std::vector<DataType> parameters;
  for (const Role role : roles) parameters.push_back(ofRole.at(static_cast<std::size_t>(role)));
  return parameters;
}

void addArrayFunction(FunctionRegistry& registry, ScalarInfo info, const std::vector<Role>& roles,
                      RowBody body) {
  registry.add(rowByRow(
      std::move(info), describeRoles(roles),
      [roles](TypeList types) { return fitRoles(roles, types); }, std::move(body)));
}

}  // namespace bennu
