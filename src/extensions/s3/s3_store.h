#pragma once

#include "storage/bucket/object_store.h"

namespace bennu {

// Returns a client of the AWS SDK, which finds its region, endpoint and credentials as the AWS
// command line does.
[[nodiscard]] std::shared_ptr<ObjectStore> makeS3Store();

}  // namespace bennu
