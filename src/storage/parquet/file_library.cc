#include "storage/parquet/file_library.h"

#include <atomic>

#include "base/common/error.h"

namespace bennu::files {
namespace {

std::atomic<const Library*>& installed() {
  static std::atomic<const Library*> current = nullptr;
  return current;
}

}  // namespace

void install(const Library& library) { installed() = &library; }

bool isInstalled() { return installed() != nullptr; }

const Library& library() {
  if (const Library* current = installed()) return *current;
  fail(ErrorCode::NotSupported,
       "CSV and Parquet files need libbennu_files. Link bennu::files, include <bennu/files.h> and "
       "call bennu::enableFiles() first.");
}

}  // namespace bennu::files
