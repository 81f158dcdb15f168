#include "storage/bucket/volume.h"

#include <set>

namespace bennu {

std::shared_ptr<Volume> Volume::open(const BucketOptions& options) try {
  return std::make_shared<Volume>(options);
} catch (const SQLException& error) {
  if (!hasCode(error, ErrorCode::Io)) throw;
  fail(ErrorCode::CannotOpen, "Cannot open {}. {}", options.url, error.getReason());
}

Volume::Volume(BucketOptions options) : options_(std::move(options)), directory_(options_) {
  if (options_.isReadOnly) {
    reader_.emplace(directory_, options_.asOf);
    readerFolder_.emplace(options_, directory_.databaseId());
  } else {
    writer_.emplace(directory_, claimDatabase(directory_, options_));
  }
  blobs_.emplace(directory_, localFolder(), options_.cacheBytes);
}

void Volume::poll() {
  const MomentPtr before = latest();
  reader_->poll();
  if (latest() == before) return;
  std::set<std::uint64_t> kept;
  for (const auto& [name, file] : latest()->files) {
    if (file.blob) kept.insert(file.blob->id);
  }
  for (const auto& [name, file] : before->files) {
    if (file.blob && !kept.contains(file.blob->id)) blobs_->forget(*file.blob);
  }
}

}  // namespace bennu
