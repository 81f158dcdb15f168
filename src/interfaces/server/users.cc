#include "interfaces/server/users.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <bennu/sql_exception.h>
#include <fmt/format.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace bennu {
namespace server {
namespace {

using Json = nlohmann::json;

constexpr auto roleNames = std::to_array<std::string_view>({"read", "write", "admin"});

Json readFile(const std::string& path) {
  std::ifstream file(path);
  if (!file) failSetUp(fmt::format("The users file {} cannot be read.", path));
  return Json::parse(file);
}

// Replaces the file atomically, with one that only its owner can read.
void replaceFile(const std::string& path, const std::string& content) {
  std::string temporary = path + ".XXXXXX";
  const int file = ::mkstemp(temporary.data());
  const bool isWritten = file >= 0 &&
                         ::write(file, content.data(), content.size()) == std::ssize(content) &&
                         ::fsync(file) == 0 && ::rename(temporary.c_str(), path.c_str()) == 0;
  const std::error_code error(errno, std::generic_category());
  if (file >= 0) ::close(file);
  if (isWritten) return;
  if (file >= 0) ::unlink(temporary.c_str());
  failSetUp(fmt::format("The users file {} cannot be written: {}.", path, error.message()));
}

}  // namespace

void failSetUp(const std::string& reason) {
  constexpr int badProperty = 9003;
  throw SQLException(badProperty, "22023", reason);
}

User findUser(const std::string& usersFile, const std::string& name) try {
  const Json file = readFile(usersFile);
  User user{.verifier = Verifier::ofUnknownUser(file.at("secret").get<std::string>(), name)};
  if (!file.at("users").contains(name)) return user;

  const Json& entry = file["users"][name];
  const auto* role = std::ranges::find(roleNames, entry.at("role").get<std::string>());
  const std::optional<Verifier> verifier = Verifier::parse(entry.at("verifier").get<std::string>());
  if (role == roleNames.end() || !verifier)
    failSetUp(fmt::format("The users file {} has a bad role or verifier.", usersFile));
  return {static_cast<Role>(role - roleNames.begin()), entry.value("tenant", ""), *verifier};
} catch (const Json::exception& error) {
  failSetUp(fmt::format("The users file {} is malformed: {}", usersFile, error.what()));
}

}  // namespace server

void addUser(const std::string& usersFile, std::string_view name, std::string_view password,
             Role role, std::string_view tenant) try {
  using server::Json;
  constexpr std::size_t secretBytes = 32;
  if (name.empty() || password.empty()) server::failSetUp("A user needs a name and a password.");
  if (absl::StripAsciiWhitespace(tenant) != tenant)
    server::failSetUp("A tenant's id has no spaces round it.");
  std::error_code ignored;
  Json file =
      std::filesystem::exists(usersFile, ignored) && !std::filesystem::is_empty(usersFile, ignored)
          ? server::readFile(usersFile)
          : Json{{"secret", absl::Base64Escape(server::randomBytes(secretBytes))},
                 {"users", Json::object()}};
  Json& entry = file.at("users")[std::string(name)] = {
      {"role", server::roleNames.at(static_cast<std::size_t>(role))},
      {"verifier", server::Verifier::ofPassword(password).toString()}};
  if (!tenant.empty()) entry["tenant"] = tenant;
  server::replaceFile(usersFile, file.dump(2) + '\n');
} catch (const server::Json::exception& error) {
  server::failSetUp(
      fmt::format("The users file {} cannot take that user: {}", usersFile, error.what()));
}

}  // namespace bennu
