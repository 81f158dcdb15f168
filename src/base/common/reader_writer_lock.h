#pragma once

#include <pthread.h>

namespace bennu {

// A shared mutex for short critical sections. Unlike std::shared_mutex, it keeps new readers out
// while a writer waits, so that a stream of readers cannot starve the writer. It is not recursive.
class ReaderWriterLock {
 public:
  ReaderWriterLock() = default;
  ReaderWriterLock(const ReaderWriterLock&) = delete;
  ReaderWriterLock& operator=(const ReaderWriterLock&) = delete;
  ~ReaderWriterLock() { ::pthread_rwlock_destroy(&lock_); }

  void lock() { ::pthread_rwlock_wrlock(&lock_); }
  void unlock() { ::pthread_rwlock_unlock(&lock_); }
  // NOLINTBEGIN(readability-identifier-naming)
  void lock_shared() { ::pthread_rwlock_rdlock(&lock_); }
  void unlock_shared() { ::pthread_rwlock_unlock(&lock_); }
  // NOLINTEND(readability-identifier-naming)

 private:
  pthread_rwlock_t lock_ = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
};

}  // namespace bennu
