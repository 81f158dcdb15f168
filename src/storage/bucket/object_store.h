// The interface between the engine and the S3 client, which is in libbennu_files. Only plain data
// crosses it. This header is not installed.
#pragma once

#include <bennu/export.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

struct ObjectName {
  std::string bucket;
  std::string key;
};

struct ObjectInfo {
  std::string key;
  std::uint64_t size = 0;
  std::string etag;  // It changes when the object's content does.
};

// Each function makes one request, and never repeats it. This class is thread-safe.
class ObjectStore {
 public:
  struct Reply {
    enum class Status : std::uint8_t {
      Ok,
      NotFound,
      ConditionFailed,  // This includes a range that lies beyond the object's end.
      Transient,        // The request may have taken effect, and is worth repeating.
      Refused,
    };

    Status status = Status::Ok;
    std::string cause;  // It never contains a credential.
  };

  struct Selection {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;  // Zero stands for the whole object.
    std::string etag;        // If it is set, the object must have it.
  };

  // The objects whose keys start with a prefix, in the order of their keys.
  struct Query {
    std::string after;
    int limit = 0;  // Zero means no limit.
    // If this is set, the keys that have a slash after the prefix are cut off after that slash, and
    // listed once.
    bool isOneLevel = false;
  };

  virtual ~ObjectStore() = default;

  virtual Reply get(const ObjectName& name, const Selection& selection, std::string& bytes) = 0;
  virtual Reply head(const ObjectName& name, ObjectInfo& info) = 0;
  virtual Reply put(const ObjectName& name, std::string_view bytes, bool mustBeAbsent) = 0;
  virtual Reply copy(const ObjectName& from, const ObjectName& to) = 0;
  virtual Reply remove(const ObjectName& name) = 0;
  // Appends one page of the listing. `token` is empty before the first page and after the last.
  virtual Reply list(const ObjectName& prefix, const Query& query, std::string& token,
                     std::vector<ObjectInfo>& objects) = 0;

  // The steps of a multipart upload. Parts are numbered from 1.
  virtual Reply beginUpload(const ObjectName& name, std::string& upload) = 0;
  virtual Reply putPart(const ObjectName& name, const std::string& upload, int number,
                        std::string_view bytes, std::string& etag) = 0;
  virtual Reply finishUpload(const ObjectName& name, const std::string& upload,
                             std::span<const std::string> etags) = 0;
  virtual Reply abortUpload(const ObjectName& name, const std::string& upload) = 0;
};

// Makes a client from the process's environment. It is called on a thread that blocks signals.
using ObjectStoreFactory = std::shared_ptr<ObjectStore> (*)();

BENNU_API void installObjectStore(ObjectStoreFactory factory);

// Returns a client for the AWS_* variables as they are now. Throws NotSupported, with a message
// that says what to link, if no factory has been installed.
[[nodiscard]] std::shared_ptr<ObjectStore> connectToObjectStore();

}  // namespace bennu
