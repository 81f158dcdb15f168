#include "engine/pipelines/kafka_library.h"

#include <atomic>
#include <cstdlib>
#include <fstream>

#include "base/common/error.h"

namespace bennu::kafka {
namespace {

std::atomic<const Library*>& installedLibrary() {
  static std::atomic<const Library*> installed = nullptr;
  return installed;
}

}  // namespace

void fail(Failure failure, const std::string& reason) {
  if (failure == Failure::MessagesLost)
    bennu::fail(ErrorCode::HistoryGone,
                "{} ALTER PIPELINE ... RESUME SKIP MISSING goes on without them.", reason);
  bennu::fail(failure == Failure::Unsendable ? ErrorCode::LimitExceeded : ErrorCode::Io, "{}",
              reason);
}

void install(const Library& library) { installedLibrary() = &library; }

bool isInstalled() { return installedLibrary() != nullptr; }

const Library& library() {
  if (!isInstalled())
    bennu::fail(
        ErrorCode::NotSupported,
        "Pipelines need the library bennu::kafka. Link it, and call bennu::enableKafka() first.");
  return *installedLibrary();
}

std::string readPassword(const KafkaTopic& topic) {
  if (!topic.passwordVariable.empty()) {
    const char* value =
        std::getenv(topic.passwordVariable.c_str());  // NOLINT(concurrency-mt-unsafe)
    if (!value)
      bennu::fail(ErrorCode::Io,
                  "The environment variable that PASSWORD_VARIABLE names is not set.");
    return value;
  }
  if (topic.passwordFile.empty()) return "";
  constexpr std::streamsize maxBytes = 16 << 10;
  std::string line(maxBytes, '\0');
  if (!std::ifstream(topic.passwordFile).getline(line.data(), maxBytes))
    bennu::fail(ErrorCode::Io, "Cannot read a password from the first line of {}.",
                topic.passwordFile);
  return line.substr(0, line.find_first_of(std::string_view("\0\r", 2)));
}

}  // namespace bennu::kafka
