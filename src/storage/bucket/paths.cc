#include "storage/bucket/paths.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/common/error.h"
#include "base/common/text.h"

namespace bennu {
namespace {

std::string folderPrefixOf(std::string_view url) {
  const std::string key = objectNameOf(text::trimRight(url, "/")).key;
  return key.empty() ? key : key + '/';
}

// Some stores answer for a folder as they do for an empty object.
PathStatus inspectObject(const std::string& url) {
  const std::unique_ptr<Bucket> bucket = Bucket::holding(url);
  const std::string key = objectNameOf(url).key;
  const std::optional<ObjectInfo> object = key.empty() ? std::nullopt : bucket->head(key);
  if ((!object || object->size == 0) && !bucket->list(folderPrefixOf(url), {.limit = 1}).empty())
    return {PathStatus::Kind::Folder};
  if (!object) return {};
  return {PathStatus::Kind::File, object->size, object->etag};
}

std::vector<ObjectInfo> listRelative(const std::string& folder, bool isOneLevel) {
  const std::string prefix = folderPrefixOf(folder);
  std::vector<ObjectInfo> objects =
      Bucket::holding(folder)->list(prefix, {.isOneLevel = isOneLevel});
  for (ObjectInfo& object : objects) object.key.erase(0, prefix.size());
  std::erase_if(objects, [](const ObjectInfo& object) { return object.key.empty(); });
  return objects;
}

}  // namespace

PathStatus inspectPath(const std::string& path) {
  if (isObjectUrl(path)) return inspectObject(path);
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  if (S_ISDIR(status.st_mode)) return {PathStatus::Kind::Folder};
  if (!S_ISREG(status.st_mode)) return {PathStatus::Kind::Other};
  return {PathStatus::Kind::File, static_cast<std::uint64_t>(status.st_size),
          fmt::format("{} {} {} {}.{}", status.st_dev, status.st_ino, status.st_size,
                      status.st_ctim.tv_sec, status.st_ctim.tv_nsec)};
}

std::vector<std::string> namesInFolder(const std::string& folder) try {
  std::vector<std::string> names;
  if (!isObjectUrl(folder)) {
    for (const auto& entry : std::filesystem::directory_iterator(folder))
      names.push_back(entry.path().filename());
    return names;
  }
  for (const ObjectInfo& object : listRelative(folder, /*isOneLevel=*/true))
    names.emplace_back(text::trimRight(object.key, "/"));
  // An object and a folder may have the same name.
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
} catch (const std::filesystem::filesystem_error& error) {
  fail(ErrorCode::Io, "Cannot list {}: {}.", folder, error.code().message());
}

std::vector<ObjectInfo> objectsBelow(const std::string& folder) {
  std::vector<ObjectInfo> objects = listRelative(folder, /*isOneLevel=*/false);
  std::erase_if(objects, [](const ObjectInfo& object) { return object.key.ends_with('/'); });
  return objects;
}

}  // namespace bennu
