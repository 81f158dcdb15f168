#include "interfaces/server/users.h"
#include "interfaces/server/errors.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <bennu/sql_exception.h>
#include <fmt/format.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace bennu {
namespace server {
namespace {

using Json = nlohmann::json;

constexpr auto roleNames = std::to_array<std::string_view>({"read", "write", "admin", "none"});

Json readFile(const std::string& path) {
  std::ifstream file(path);
  if (!file) failSetUp(fmt::format("The users file {} cannot be read.", path));
  return Json::parse(file);
}

[[noreturn]] void failWriting(const std::string& path) {
  failSetUp(fmt::format("The users file {} cannot be written: {}.", path,
                        std::generic_category().message(errno)));
}

// Returns the file that a path leads to through symbolic links, which need not exist yet.
std::filesystem::path targetOf(std::filesystem::path path) {
  constexpr int maxLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < maxLinks && std::filesystem::is_symlink(path, ignored); ++links)
    path = path.parent_path() / std::filesystem::read_symlink(path, ignored);
  return std::filesystem::absolute(path, ignored);
}

// An exclusive right to change the users file. It locks the file's folder, because the file is
// replaced.
class UsersFileChange {
 public:
  explicit UsersFileChange(const std::string& usersFile)
      : path_(targetOf(usersFile)),
        folder_(::open(path_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (folder_ < 0) failWriting(usersFile);
    while (::flock(folder_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  UsersFileChange(const UsersFileChange&) = delete;
  UsersFileChange& operator=(const UsersFileChange&) = delete;
  ~UsersFileChange() {
    ::flock(folder_, LOCK_UN);
    ::close(folder_);
  }

  // Replaces the file atomically. It keeps its owner and its group, and only they can read it.
  void replaceWith(const std::string& content) const {
    std::string temporary = path_.string() + ".XXXXXX";
    const int file = ::mkostemp(temporary.data(), O_CLOEXEC);
    if (file < 0) failWriting(path_);
    const absl::Cleanup removeTemporary = [&] {
      ::close(file);
      ::unlink(temporary.c_str());
    };

    struct stat old{};
    const bool isWritten = (::stat(path_.c_str(), &old) != 0 || takeAccessFrom(old, file)) &&
                           ::write(file, content.data(), content.size()) == std::ssize(content) &&
                           ::fsync(file) == 0 && ::rename(temporary.c_str(), path_.c_str()) == 0 &&
                           ::fsync(folder_) == 0;
    if (!isWritten) failWriting(path_);
  }

 private:
  // A file that everyone could read was never given to its group on purpose.
  static bool takeAccessFrom(const struct stat& old, int file) {
    const mode_t shared = (old.st_mode & S_IROTH) != 0 ? 0 : old.st_mode & S_IRWXG;
    return ::fchown(file, old.st_uid, old.st_gid) == 0 &&
           ::fchmod(file, S_IRUSR | S_IWUSR | shared) == 0;
  }

  std::filesystem::path path_;
  int folder_;
};

}  // namespace

User findUser(const std::string& usersFile, const std::string& name) try {
  const Json file = readFile(usersFile);
  User user{.verifiers = {Verifier::ofUnknownUser(file.at("secret").get<std::string>(), name)}};
  if (!file.at("users").contains(name)) return user;

  const Json& entry = file["users"][name];
  const auto* role = std::ranges::find(roleNames, entry.at("role").get<std::string>());
  const std::optional<Verifier> verifier = Verifier::parse(entry.at("verifier").get<std::string>());
  if (role == roleNames.end() || !verifier)
    failSetUp(fmt::format("The users file {} has a bad role or verifier.", usersFile));
  user = {static_cast<Role>(role - roleNames.begin()), entry.value("tenant", ""), {*verifier}};
  if (const std::optional<Verifier> raw = Verifier::parse(entry.value("rawVerifier", "")))
    user.verifiers.push_back(*raw);
  return user;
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
  const server::UsersFileChange change(usersFile);
  std::error_code ignored;
  Json file =
      std::filesystem::exists(usersFile, ignored) && !std::filesystem::is_empty(usersFile, ignored)
          ? server::readFile(usersFile)
          : Json{{"secret", absl::Base64Escape(server::randomBytes(secretBytes))},
                 {"users", Json::object()}};
  const std::vector<server::Verifier> verifiers = server::Verifier::ofPassword(password);
  Json& entry = file.at("users")[std::string(name)] = {
      {"role", server::roleNames.at(static_cast<std::size_t>(role))},
      {"verifier", verifiers.front().toString()}};
  if (verifiers.size() > 1) entry["rawVerifier"] = verifiers.back().toString();
  if (!tenant.empty()) entry["tenant"] = tenant;
  change.replaceWith(file.dump(2) + '\n');
} catch (const server::Json::exception& error) {
  server::failSetUp(
      fmt::format("The users file {} cannot take that user: {}", usersFile, error.what()));
}

}  // namespace bennu
