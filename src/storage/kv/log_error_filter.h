// Once a write to the write-ahead log has failed, a concurrent sync fails too, and vice versa.
// RocksDB would treat that second error as fatal and refuse writes permanently, even if the first
// error was only a full disk. This listener suppresses the second error, so that the first decides.
#pragma once

#include <rocksdb/listener.h>

#include <string>

namespace bennu {

class LogErrorFilter final : public rocksdb::EventListener {
 public:
  void OnBackgroundError(rocksdb::BackgroundErrorReason reason, rocksdb::Status* error) override {
    if (reason != rocksdb::BackgroundErrorReason::kWriteCallback) return;
    // Only the text of the message identifies such a follow-on error.
    const std::string text = error->ToString();
    if (text.starts_with("IO error: Writer has previous error") ||
        text.starts_with("IO error: Seen error"))
      *error = rocksdb::Status::OK();
  }
};

}  // namespace bennu
