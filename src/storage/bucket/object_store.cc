#include "storage/bucket/object_store.h"

#include <unistd.h>

#include <atomic>
#include <map>
#include <mutex>

#include "base/common/error.h"
#include "base/common/threads.h"

namespace bennu {
namespace {

std::atomic<ObjectStoreFactory>& installedFactory() {
  static std::atomic<ObjectStoreFactory> factory = nullptr;
  return factory;
}

// A forked child gets other text, because it must not use its parent's connections.
std::string clientConfiguration() {
  std::string text = std::to_string(::getpid());
  for (char** variable = ::environ; *variable; ++variable) {
    if (std::string_view(*variable).starts_with("AWS_")) text.append("\n").append(*variable);
  }
  return text;
}

}  // namespace

void installObjectStore(ObjectStoreFactory factory) { installedFactory() = factory; }

std::shared_ptr<ObjectStore> connectToObjectStore() {
  const ObjectStoreFactory factory = installedFactory();
  if (!factory)
    fail(ErrorCode::NotSupported,
         "Buckets need libbennu_files. Link bennu::files, include <bennu/files.h> and call "
         "bennu::enableFiles() first.");

  // The clients keep their connections and credentials between uses. They are never destroyed,
  // because a connection in a static variable may outlive any other static object.
  struct Clients {
    std::mutex mutex;
    std::map<std::string, std::shared_ptr<ObjectStore>> byConfiguration;
  };
  static auto* const clients = new Clients();
  const std::scoped_lock lock(clients->mutex);
  std::shared_ptr<ObjectStore>& client = clients->byConfiguration[clientConfiguration()];
  if (!client) runOnThread("bennu-s3", [&] { client = factory(); });
  return client;
}

}  // namespace bennu
