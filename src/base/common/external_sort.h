// Sorts any number of key-value pairs bytewise by key, in bounded memory.
//
// Writers sort their input into runs and spill the runs to disk, and readers merge the runs. Both
// phases can be parallel: each reader takes one range of the keys.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "base/common/sort_buffer.h"
#include "base/common/spill_file.h"

namespace bennu {

class ExternalSort {
  struct Run;
  class RunCursor;
  class RunBuilder;

 public:
  struct Resources {
    std::filesystem::path spillDirectory;
    MemoryBudget& budget;
    const Cancellation& cancellation;
  };

  // Collects one thread's input. Equal keys from the same writer keep their order.
  class Writer {
   public:
    // The writer buffers up to `maxBytes`, or less if the memory budget runs short.
    Writer(ExternalSort& sort, std::size_t maxBytes);

    void add(std::string_view key, std::string_view value);
    // Flushes the buffer. Every writer must finish before any reading starts.
    void finish();

   private:
    void writeRun(bool staysInMemory);

    ExternalSort& sort_;
    std::size_t maxBytes_;
    SortBuffer buffer_;
    MemoryReservation memory_;
    std::size_t reserved_ = 0;
    std::shared_ptr<SpillFile> file_;
  };

  // A key range that includes `low` and excludes `high`. An empty `high` means no upper bound.
  struct Part {
    std::string low;
    std::string high;
  };

  // Reads the pairs of one Part in key order. A reader is used by one thread.
  class Reader {
   public:
    Reader(const ExternalSort& sort, Part part);
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader();

    bool next();
    // The key and value stay valid until the next call of next().
    [[nodiscard]] std::string_view key() const { return key_; }
    [[nodiscard]] std::string_view value() const { return value_; }

   private:
    friend class ExternalSort;
    Reader(std::span<const Run> runs, Part part, const Cancellation& cancellation);
    void siftDown(std::size_t position);

    Part part_;
    std::vector<RunCursor> cursors_;
    std::vector<RunCursor*> heap_;
    bool isStarted_ = false;
    std::string_view key_;
    std::string_view value_;
  };

  explicit ExternalSort(Resources resources);
  ExternalSort(const ExternalSort&) = delete;
  ExternalSort& operator=(const ExternalSort&) = delete;
  ~ExternalSort();

  // Ends the writing phase. Returns up to `maxParts` key ranges of about equal size, in key order,
  // which can all be read concurrently. Returns no ranges if there are no keys.
  [[nodiscard]] std::vector<Part> finish(std::size_t maxParts);

 private:
  void mergeRuns(std::size_t maxRuns);

  Resources resources_;
  std::mutex mutex_;
  std::vector<Run> runs_;
};

}  // namespace bennu
