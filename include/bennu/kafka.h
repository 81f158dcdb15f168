// Support for pipelines from and into Kafka. It is in a separate library, bennu::kafka, because it
// depends on librdkafka.
#pragma once

#include <bennu/export.h>

namespace bennu {

// Enables pipelines for the databases that this process opens from now on. It also calls
// enableFiles(). This function may be called from any thread, and more than once.
BENNU_API void enableKafka();

}  // namespace bennu
