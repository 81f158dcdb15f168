// Sorts any number of keys and values, bytewise by key, in bounded memory.
//
// Writers sort what they collect into runs, and spill them. Readers merge the runs. Both can work
// in parallel: each reader takes a range of the keys.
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

  // For one thread. Equal keys from one writer keep their order.
  class Writer {
   public:
    // It holds up to `maxBytes`, or less if the budget runs short.
    Writer(ExternalSort& sort, std::size_t maxBytes);

    void add(std::string_view key, std::string_view value);
    // Required before any reading.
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

  // The keys from `low` up to, but not including, `high`. An empty `high` is no limit.
  struct Part {
    std::string low;
    std::string high;
  };

  // For one thread.
  class Reader {
   public:
    Reader(const ExternalSort& sort, Part part);
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader();

    bool next();
    // Valid until the next call.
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

  // Ends the writing. Gives up to `maxParts` ranges of about equal size, in order, which as many
  // readers can take at once. None if there are no keys.
  [[nodiscard]] std::vector<Part> finish(std::size_t maxParts);

 private:
  void mergeRuns(std::size_t maxRuns);

  Resources resources_;
  std::mutex mutex_;
  std::vector<Run> runs_;
};

}  // namespace bennu
