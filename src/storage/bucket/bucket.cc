#include "storage/bucket/bucket.h"

#include <re2/re2.h>

#include <algorithm>
#include <random>
#include <thread>

#include "base/common/error.h"
#include "base/common/text.h"

namespace bennu {
namespace {

using Status = ObjectStore::Reply::Status;

constexpr std::string_view urlScheme = "s3://";

}  // namespace

bool isObjectUrl(std::string_view path) { return path.starts_with(urlScheme); }

ObjectName objectNameOf(std::string_view url) {
  url.remove_prefix(urlScheme.size());
  const std::size_t slash = std::min(url.find('/'), url.size());
  return {std::string(url.substr(0, slash)),
          std::string(url.substr(std::min(slash + 1, url.size())))};
}

std::optional<std::string> checkedObjectUrl(std::string_view written) {
  constexpr std::size_t maxBytes = 900;
  std::string url(text::trimRight(written, "/"));
  const bool isPlain =
      url.size() <= maxBytes && RE2::FullMatch(url, R"(s3://[\w.-]+(/[^/\x00-\x1F]+)*)");
  // Clients and stores disagree about dots as folder names. A question mark may be a wildcard, but
  // not the start of a query.
  if (!isPlain || RE2::PartialMatch(url, R"(/\.\.?(/|$)|\?[^/]*=)")) return std::nullopt;
  return url;
}

std::uint64_t randomId() {
  std::random_device random;
  return std::uniform_int_distribution<std::uint64_t>(1)(random);
}

std::chrono::milliseconds backoffAfter(int failures) {
  const std::uint64_t most = std::uint64_t{10} << std::min(failures, 6);
  return std::chrono::milliseconds(most / 2 + randomId() % (most / 2));
}

Bucket::Bucket(std::string_view url, std::chrono::milliseconds timeout)
    : store_(connectToObjectStore()), root_(objectNameOf(url)), timeout_(timeout) {
  if (!root_.key.empty()) root_.key += '/';
}

std::unique_ptr<Bucket> Bucket::holding(std::string_view url) {
  return std::make_unique<Bucket>(std::string(urlScheme) + objectNameOf(url).bucket);
}

ObjectName Bucket::nameOf(std::string_view key) const {
  return {root_.bucket, root_.key + std::string(key)};
}

std::string Bucket::urlOf(std::string_view key) const {
  return fmt::format("{}{}/{}{}", urlScheme, root_.bucket, root_.key, key);
}

void Bucket::failRequest(Verb verb, std::string_view key, const Reply& reply) const {
  constexpr auto actions =
      std::to_array<std::string_view>({"Reading", "Writing", "Listing", "Deleting"});
  fail(ErrorCode::Io, "{} {} failed: {}.", actions[static_cast<int>(verb)], urlOf(key),
       text::trimRight(reply.cause, ". "));
}

// A request gets a second attempt even if the first took the whole timeout, as a large one may.
Bucket::Reply Bucket::send(Verb verb, std::string_view key, Request request, bool isRetried) const {
  const ObjectName name = nameOf(key);
  const auto deadline = std::chrono::steady_clock::now() + timeout_;
  for (int attempt = 1;; ++attempt) {
    ++requests_[static_cast<int>(verb)];
    Reply reply = request(name);
    if (reply.status != Status::Transient && reply.status != Status::Refused) return reply;
    const bool isLate = attempt > 1 && std::chrono::steady_clock::now() > deadline;
    if (reply.status == Status::Refused || isLate || !isRetried || !retries_)
      failRequest(verb, key, reply);
    std::this_thread::sleep_for(backoffAfter(attempt));
  }
}

void Bucket::require(Verb verb, std::string_view key, Request request) const {
  if (const Reply reply = send(verb, key, request); reply.status != Status::Ok)
    failRequest(verb, key, reply);
}

std::optional<std::string> Bucket::get(std::string_view key,
                                       const ObjectStore::Selection& selection) const {
  std::string bytes;
  const Reply reply = send(
      Verb::Get, key, [&](const ObjectName& name) { return store_->get(name, selection, bytes); });
  if (reply.status != Status::Ok || (selection.size > 0 && bytes.size() != selection.size))
    return std::nullopt;
  return bytes;
}

std::optional<ObjectInfo> Bucket::head(std::string_view key) const {
  ObjectInfo info{std::string(key)};
  const Reply reply =
      send(Verb::Get, key, [&](const ObjectName& name) { return store_->head(name, info); });
  if (reply.status != Status::Ok) return std::nullopt;
  return info;
}

std::vector<ObjectInfo> Bucket::list(std::string_view prefix, ObjectStore::Query query) const {
  if (!query.after.empty()) query.after.insert(0, root_.key);
  std::vector<ObjectInfo> objects;
  std::string token;
  // A store may send a short or even an empty page before the last one.
  do {
    require(Verb::List, prefix,
            [&](const ObjectName& name) { return store_->list(name, query, token, objects); });
  } while (!token.empty() && (query.limit == 0 || std::ssize(objects) < query.limit));
  for (ObjectInfo& object : objects) object.key.erase(0, root_.key.size());
  return objects;
}

void Bucket::put(std::string_view key, std::string_view bytes) const {
  require(Verb::Put, key,
          [&](const ObjectName& name) { return store_->put(name, bytes, /*mustBeAbsent=*/false); });
}

bool Bucket::putIfAbsent(std::string_view key, std::string_view bytes, bool isRetried) const {
  const Reply reply = send(
      Verb::Put, key,
      [&](const ObjectName& name) { return store_->put(name, bytes, /*mustBeAbsent=*/true); },
      isRetried);
  if (reply.status == Status::NotFound) failRequest(Verb::Put, key, reply);
  return reply.status == Status::Ok;
}

void Bucket::move(std::string_view from, std::string_view to) const {
  require(Verb::Put, to, [&](const ObjectName& name) { return store_->copy(nameOf(from), name); });
  remove(from);
}

void Bucket::remove(std::string_view key) const {
  (void)send(Verb::Delete, key, [&](const ObjectName& name) { return store_->remove(name); });
}

std::string Bucket::beginUpload(std::string_view key) const {
  std::string upload;
  require(Verb::Put, key,
          [&](const ObjectName& name) { return store_->beginUpload(name, upload); });
  return upload;
}

std::string Bucket::putPart(std::string_view key, const std::string& upload, int number,
                            std::string_view bytes) const {
  std::string etag;
  require(Verb::Put, key, [&](const ObjectName& name) {
    return store_->putPart(name, upload, number, bytes, etag);
  });
  return etag;
}

void Bucket::finishUpload(std::string_view key, const std::string& upload,
                          std::span<const std::string> etags, std::uint64_t size) const {
  int attempts = 0;
  const Reply reply = send(Verb::Put, key, [&](const ObjectName& name) {
    ++attempts;
    return store_->finishUpload(name, upload, etags);
  });
  if (reply.status == Status::Ok) return;
  // The upload is gone if an earlier attempt has finished it.
  const std::optional<ObjectInfo> stored = attempts > 1 ? head(key) : std::nullopt;
  if (!stored || stored->size != size) failRequest(Verb::Put, key, reply);
}

void Bucket::abortUpload(std::string_view key, const std::string& upload) const noexcept {
  try {
    (void)send(Verb::Delete, key,
               [&](const ObjectName& name) { return store_->abortUpload(name, upload); });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): no reader sees the parts.
  }
}

}  // namespace bennu
