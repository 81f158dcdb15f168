#pragma once

#include "storage/bucket/blob_store.h"
#include "storage/bucket/journal_reader.h"
#include "storage/bucket/journal_writer.h"

namespace bennu {

// One opening of the files of a database in a bucket, as their writer or as a reader.
class Volume {
 public:
  // Throws CannotOpen if the store cannot be reached or the database cannot be had.
  [[nodiscard]] static std::shared_ptr<Volume> open(const BucketOptions& options);

  explicit Volume(BucketOptions options);

  [[nodiscard]] const BucketOptions& options() const { return options_; }
  [[nodiscard]] BucketDirectory& directory() { return directory_; }
  [[nodiscard]] const std::filesystem::path& localFolder() const {
    return writer_ ? writer_->folder().path() : readerFolder_->path();
  }
  [[nodiscard]] BlobStore& blobs() { return *blobs_; }
  // Returns null for a reader.
  [[nodiscard]] JournalWriter* writer() { return writer_ ? &*writer_ : nullptr; }

  // These two functions are for a reader, and one thread at a time may call them.
  [[nodiscard]] const MomentPtr& latest() const { return reader_->latest(); }
  void poll();

 private:
  BucketOptions options_;
  BucketDirectory directory_;
  std::optional<JournalWriter> writer_;
  std::optional<JournalReader> reader_;
  std::optional<LocalFolder> readerFolder_;
  std::optional<BlobStore> blobs_;
};

}  // namespace bennu
