#pragma once

#include <pthread.h>
#include <thread>

namespace bennu {

// A shared mutex for short critical sections. Unlike std::shared_mutex, it keeps new readers out
// once a writer has tried briefly and gone to sleep, so that a stream of readers cannot starve the
// writer. It is not recursive.
class ReaderWriterLock {
 public:
  ReaderWriterLock() = default;
  ReaderWriterLock(const ReaderWriterLock&) = delete;
  ReaderWriterLock& operator=(const ReaderWriterLock&) = delete;
  ~ReaderWriterLock() { ::pthread_rwlock_destroy(&lock_); }

  void lock() {
    if (!retry(::pthread_rwlock_trywrlock)) ::pthread_rwlock_wrlock(&lock_);
  }
  void unlock() { ::pthread_rwlock_unlock(&lock_); }
  // NOLINTBEGIN(readability-identifier-naming)
  void lock_shared() {
    if (!retry(::pthread_rwlock_tryrdlock)) ::pthread_rwlock_rdlock(&lock_);
  }
  void unlock_shared() { ::pthread_rwlock_unlock(&lock_); }
  // NOLINTEND(readability-identifier-naming)

 private:
  // The C library hands the lock to a sleeping waiter, and every thread that comes before that one
  // has woken must then sleep too. Such a convoy never ends unless threads try for a while first.
  bool retry(int (*tryLock)(pthread_rwlock_t*)) {
    constexpr int spins = 200;
    constexpr int yields = 4;
    for (int attempt = 0; attempt < spins + yields; ++attempt) {
      if (tryLock(&lock_) == 0) return true;
      if (attempt >= spins) std::this_thread::yield();
    }
    return false;
  }

  pthread_rwlock_t lock_ = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
};

}  // namespace bennu
