// Becomes the one writer of a database in a bucket.
#pragma once

#include "storage/bucket/local_folder.h"
#include "storage/bucket/pending_log.h"

namespace bennu {

struct Claim {
  LocalFolder folder;
  PendingLog log;
  JournalState state;  // The state after the entry that makes the claim.
  // The edits that a crashed writer had left in the folder, and that the state lacks.
  std::string unshipped;
};

// Throws CannotOpen if another writer has the claim, unless the options say to take it over. When
// this returns, no earlier writer can add to the journal.
[[nodiscard]] Claim claimDatabase(BucketDirectory& directory, const BucketOptions& options);

}  // namespace bennu
