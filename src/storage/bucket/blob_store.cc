#include "storage/bucket/blob_store.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <utility>

#include "base/common/error.h"
#include "storage/bucket/blob_format.h"

namespace bennu {
namespace {

using blob_format::blockContent;
using blob_format::blocksInPart;
using blob_format::pageContent;
using blob_format::pagesInBlock;

constexpr std::uint64_t blocksInRequest = 8;
constexpr std::size_t parallelParts = 4;

DiskCache::Key cacheKeyOf(const Blob& blob, std::uint64_t block) {
  return std::max<std::uint64_t>(blob.id + block, 1);
}

}  // namespace

void BlobStore::Writer::append(std::string_view bytes) {
  blob_.size += bytes.size();
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), blob_format::partContent - content_.size());
    content_ += bytes.substr(0, size);
    bytes.remove_prefix(size);
    if (content_.size() == blob_format::partContent) sendPart();
  }
}

void BlobStore::Writer::sendPart() {
  if (sending_.size() == parallelParts) awaitPart();
  sending_.push_back(store_.transfers_.submit(
      [&store = store_, blob = blob_, part = partsSent_++, content = std::exchange(content_, {})] {
        store.upload(blob, part, content);
      }));
}

void BlobStore::Writer::awaitPart() {
  std::future<void> part = std::move(sending_.front());
  sending_.pop_front();
  part.get();
}

Blob BlobStore::Writer::finish() {
  if (!content_.empty()) store_.upload(blob_, partsSent_, content_);
  while (!sending_.empty()) awaitPart();
  return blob_;
}

BlobStore::BlobStore(BucketDirectory& directory, const std::filesystem::path& folder,
                     std::optional<std::uint64_t> cacheBytes)
    : directory_(directory), cache_(folder, cacheBytes) {}

void BlobStore::upload(const Blob& blob, std::uint64_t part, std::string_view content) {
  if (!uploads_) fail(ErrorCode::Io, "The process is ending.");
  const std::string pages =
      blob_format::encodePages(blob.id, part * blocksInPart * pagesInBlock, content);
  directory_.bucket().put(object_keys::ofBlobPart(blob, part), pages);
  addToCache(blob, part * blocksInPart, pages, DiskCache::Origin::Written);
}

std::string BlobStore::download(const Blob& blob, std::uint64_t first, std::uint64_t end) {
  const std::string key = object_keys::ofBlobPart(blob, first / blocksInPart);
  std::optional<std::string> pages = directory_.bucket().get(
      key, {first % blocksInPart * blob_format::blockBytes,
            blob_format::storedBytes(blob, first * pagesInBlock, end * pagesInBlock)});
  if (!pages || !blob_format::arePagesSound(blob.id, first * pagesInBlock, *pages))
    directory_.failDamaged(key);
  return std::move(*pages);
}

void BlobStore::addToCache(const Blob& blob, std::uint64_t firstBlock, std::string_view pages,
                           DiskCache::Origin origin) {
  for (std::size_t i = 0; i * blob_format::blockBytes < pages.size(); ++i)
    cache_.add(cacheKeyOf(blob, firstBlock + i),
               pages.substr(i * blob_format::blockBytes, blob_format::blockBytes), origin);
}

void BlobStore::verify(const Blob& blob) {
  const std::uint64_t blocks = blob_format::blockCount(blob);
  transfers_.forEach(
      (blocks + blocksInPart - 1) / blocksInPart, parallelParts, [&](std::size_t part) {
        (void)download(blob, part * blocksInPart, std::min((part + 1) * blocksInPart, blocks));
      });
}

void BlobStore::forget(const Blob& blob) {
  for (std::uint64_t block = 0; block < blob_format::blockCount(blob); ++block)
    cache_.remove(cacheKeyOf(blob, block));
}

void BlobStore::read(const Blob& blob, std::uint64_t offset, std::span<char> out) {
  const std::uint64_t endBlock = (offset + out.size() + blockContent - 1) / blockContent;
  while (!out.empty()) {
    const std::span<char> piece =
        out.first(std::min(out.size(), blockContent - offset % blockContent));
    const DiskCache::Outcome outcome = readCached(blob, offset, piece);
    if (outcome == DiskCache::Outcome::Miss) readMissing(blob, offset, piece, endBlock);
    if (outcome == DiskCache::Outcome::FirstHitOfReadAhead) {
      const std::scoped_lock lock(mutex_);
      fetchAhead(blob, offset / blockContent, endBlock);
    }
    offset += piece.size();
    out = out.subspan(piece.size());
  }
}

DiskCache::Outcome BlobStore::readCached(const Blob& blob, std::uint64_t offset,
                                         std::span<char> out) {
  const std::uint64_t firstPage = offset / pageContent;
  const std::size_t size =
      blob_format::storedBytes(blob, firstPage, (offset + out.size() - 1) / pageContent + 1);
  const auto buffer = std::make_unique_for_overwrite<char[]>(size);  // NOLINT(*-avoid-c-arrays)
  const std::string_view pages(buffer.get(), size);
  const DiskCache::Key key = cacheKeyOf(blob, offset / blockContent);
  const DiskCache::Outcome outcome =
      cache_.read(key, firstPage % pagesInBlock * blob_format::pageBytes, {buffer.get(), size});
  if (outcome == DiskCache::Outcome::Miss ||
      !blob_format::arePagesSound(blob.id, firstPage, pages)) {
    cache_.remove(key);
    return DiskCache::Outcome::Miss;
  }
  blob_format::copyContent(pages, offset % pageContent, out);
  return outcome;
}

void BlobStore::readMissing(const Blob& blob, std::uint64_t offset, std::span<char> out,
                            std::uint64_t endBlock) {
  const std::uint64_t block = offset / blockContent;
  std::unique_lock lock(mutex_);
  std::function<void()> work;
  if (!fetches_.contains(cacheKeyOf(blob, block)))
    work = prepareFetch(blob, block, block + 1, DiskCache::Origin::Demanded);
  const Fetch fetch = fetches_.at(cacheKeyOf(blob, block));
  {
    // Other readers may be waiting for the fetch by now, so it must be made whatever happens.
    const absl::Cleanup fetchHere = [&] {
      lock.unlock();
      if (work) work();
    };
    fetchAhead(blob, block, endBlock);
  }
  blob_format::copyContent(fetch.pages.get(), offset - fetch.firstBlock * blockContent, out);
}

// A scan of some columns skips blocks, and its threads overtake one another. So a read counts as
// going on from any recent one that is not far from it.
std::uint64_t BlobStore::windowAfter(const Blob& blob, std::uint64_t first, std::uint64_t last) {
  constexpr std::size_t maxStreams = 32;
  constexpr std::uint64_t maxDistance = 16;
  const std::uint64_t maxWindow = std::min<std::uint64_t>(cache_.slotCount() / 16, 96);
  Stream stream{blob.id, last};
  const auto earlier = std::ranges::find_if(streams_, [&](const Stream& each) {
    return each.blob == blob.id && first <= each.block + maxDistance &&
           each.block <= last + each.window;
  });
  if (earlier != streams_.end()) {
    const bool hasAdvanced = last > earlier->block;
    stream.block = std::max(last, earlier->block);
    stream.window = hasAdvanced
                        ? std::min(std::max<std::uint64_t>(earlier->window * 4, 2), maxWindow)
                        : earlier->window;
    streams_.erase(earlier);
  }
  streams_.push_front(stream);
  if (streams_.size() > maxStreams) streams_.pop_back();
  return stream.window;
}

void BlobStore::fetchAhead(const Blob& blob, std::uint64_t block, std::uint64_t endBlock) {
  const std::uint64_t window = windowAfter(blob, block, endBlock - 1);
  std::uint64_t end = std::min(endBlock, block + 1 + cache_.slotCount() / 8) + window;
  // A window that moved block by block would fetch each block by itself.
  if (window >= blocksInRequest) end -= end % blocksInRequest;
  end = std::min(end, blob_format::blockCount(blob));
  const auto isLacking = [&](std::uint64_t each) {
    return !fetches_.contains(cacheKeyOf(blob, each)) && !cache_.contains(cacheKeyOf(blob, each));
  };
  for (std::uint64_t first = block + 1; first < end; ++first) {
    if (!isLacking(first)) continue;
    std::uint64_t next = first + 1;
    while (next < end && next % blocksInRequest != 0 && isLacking(next)) ++next;
    transfers_.add({prepareFetch(blob, first, next, DiskCache::Origin::ReadAhead), this});
  }
}

std::function<void()> BlobStore::prepareFetch(const Blob& blob, std::uint64_t first,
                                              std::uint64_t end, DiskCache::Origin origin) {
  const auto task = std::make_shared<std::packaged_task<std::string()>>([=, this] {
    const absl::Cleanup finish = [&] {
      const std::scoped_lock lock(mutex_);
      for (std::uint64_t block = first; block < end; ++block)
        fetches_.erase(cacheKeyOf(blob, block));
    };
    std::string pages = download(blob, first, end);
    addToCache(blob, first, pages, origin);
    return pages;
  });
  const Fetch fetch{first, task->get_future().share()};
  for (std::uint64_t block = first; block < end; ++block) fetches_[cacheKeyOf(blob, block)] = fetch;
  return [task] { (*task)(); };
}

}  // namespace bennu
