#pragma once

#include <absl/functional/function_ref.h>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/schema/names.h"
#include "storage/catalog/catalog.h"
#include "storage/kv/storage.h"

namespace bennu {

// The stored definition and state of a sequence.
struct SequenceRecord {
  // A position in the sequence.
  struct State {
    std::int64_t value = 0;
    bool isPastLimit = false;  // If set, the sequence is exhausted and `value` is its last value.
  };

  OwnedName name;
  std::int64_t start = 1;
  std::int64_t increment = 1;
  std::int64_t lowest = INT64_MIN;
  std::int64_t highest = INT64_MAX;
  std::int64_t cacheSize = 100;
  bool cycles = false;
  State unreserved;  // No value at or after this position has been handed out.
  // Whether the value before `unreserved` counts as taken, as opposed to the sequence starting
  // there.
  bool isCalled = false;
};

// Returns the last value that was taken from an exact record, or else the one that will be first.
[[nodiscard]] std::int64_t lastValueOf(const SequenceRecord& record);

// One sequence. It is thread-safe.
//
// Values are reserved in batches, by a synced write that precedes handing out any of them. A crash
// can therefore leave a gap, but never repeats a value. A sequence that is temporary or not yet
// committed has no record, and writes nothing.
class Sequence {
 public:
  enum class Status : std::uint8_t { Temporary, Uncommitted, Stored, Dropped };

  Sequence(Storage& storage, SequenceRecord record, Status status)
      : storage_(storage), record_(std::move(record)), next_(record_.unreserved), status_(status) {}

  // Makes an uncommitted sequence that is `original` under another name. Until it is committed it
  // draws its values from the original, so that none is given under both names.
  Sequence(const OwnedName& name, std::shared_ptr<Sequence> original);

  [[nodiscard]] const OwnedName& name() const { return record_.name; }
  [[nodiscard]] std::int64_t increment() const {
    return original_ ? original_->increment() : record_.increment;
  }
  // Returns what the sequence has in common with itself under other names, and with no other.
  [[nodiscard]] const std::shared_ptr<void>& identity() const { return identity_; }
  [[nodiscard]] SequenceRecord record() const;
  [[nodiscard]] Status status() const;
  void setStatus(Status status);

  // A call that would pass a limit throws SequenceAtMaximum or SequenceAtMinimum, and consumes no
  // value.
  void next(std::span<std::int64_t> values);
  // Takes `count` consecutive values, and returns the first. They are `increment()` apart.
  [[nodiscard]] std::int64_t nextBlock(std::int64_t count);
  // Returns the record, with the position of the next value in `unreserved`.
  [[nodiscard]] SequenceRecord exactRecord() const;

  // Makes `value` the next value or, if `isCalled`, the last one. It takes effect at once.
  void setValue(std::int64_t value, bool isCalled);
  // Gives the sequence the options of `options`, and keeps its last value. It takes effect at once.
  void setOptions(const SequenceRecord& options);

  // Stores the exact position, so that the reserved values are not lost when the database closes.
  void giveBackUnused() noexcept;
  // Makes a renamed sequence go on by itself, from where its original has been stopped.
  void leaveOriginal();

 private:
  // Takes `count` values, and returns the state at the first of them. Requires that mutex_ is held.
  SequenceRecord::State take(std::int64_t count);
  // Stores `record` with `value` as its position. Requires that mutex_ is held.
  void replace(SequenceRecord record, std::int64_t value);

  Storage& storage_;
  mutable std::mutex mutex_;
  SequenceRecord record_;
  SequenceRecord::State next_;
  std::int64_t reserved_ = 0;  // The number of reserved values, starting at `next_`.

  Status status_;
  std::shared_ptr<void> identity_ = std::make_shared<char>();
  std::shared_ptr<Sequence> original_;  // Only the renaming transaction sees it set.
};

using SequencePtr = std::shared_ptr<Sequence>;

// The committed sequences of one database, which are loaded when they are first named. It is
// thread-safe. The functions that take a catalog also see its uncommitted changes.
class Sequences {
 public:
  explicit Sequences(Storage& storage)
      : storage_(storage), metadata_(KeySpacePtr(KeySpacePtr(), &storage.metadata())) {}
  Sequences(const Sequences&) = delete;
  Sequences& operator=(const Sequences&) = delete;
  ~Sequences();

  // Makes a read-only database find its sequences in another state of its metadata.
  void follow(KeySpacePtr metadata);

  // Returns null if there is no sequence of exactly this name.
  [[nodiscard]] SequencePtr find(const Catalog& catalog, const OwnedName& name);
  // Returns the tenant's own sequence, or else the shared sequence of that name. Throws
  // SequenceNotFound if there is neither.
  [[nodiscard]] SequencePtr resolve(const Catalog& catalog, const OwnedName& name);
  // Returns the sequences of all tenants.
  [[nodiscard]] std::vector<SequenceRecord> list(const Catalog& catalog) const;

  // Adds the records of `changed` to `batch`, and calls `write`, which must store the batch.
  void commit(const Catalog::Sequences& changed, WriteBatch& batch,
              absl::FunctionRef<void()> write);

 private:
  // Returns null if there is no such sequence. Requires that mutex_ is held.
  [[nodiscard]] SequencePtr load(const OwnedName& name);
  [[nodiscard]] KeySpacePtr metadata() const;

  Storage& storage_;
  std::mutex mutex_;
  mutable std::mutex metadataMutex_;
  KeySpacePtr metadata_;
  std::map<OwnedName, SequencePtr> loaded_;
};

}  // namespace bennu
