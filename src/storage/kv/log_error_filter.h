// Once a write to the log has failed, a sync that runs beside it fails too, and the other way
// round. RocksDB would take that echo for a fatal error, and refuse writes for good where the first
// error was only a full disk. This listener leaves the first error to decide.
#pragma once

#include <rocksdb/listener.h>

#include <string>

namespace bennu {

class LogErrorFilter final : public rocksdb::EventListener {
 public:
  void OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) override {
    if (reason != rocksdb::BackgroundErrorReason::kWriteCallback) return;
    // Nothing but its text tells an echo.
    const std::string text = error->ToString();
    if (text.starts_with("IO error: Writer has previous error") ||
        text.starts_with("IO error: Seen error"))
      *error = rocksdb::Status::OK();
  }
};

}  // namespace bennu
