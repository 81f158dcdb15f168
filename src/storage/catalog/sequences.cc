#include "storage/catalog/sequences.h"

#include <algorithm>
#include <optional>

#include "base/common/name_suggestions.h"
#include "storage/catalog/record_keys.h"
#include "storage/catalog/table_record.h"

namespace bennu {
namespace {

using State = SequenceRecord::State;

// Counts the values from `value`, inclusive, to the limit that the sequence moves towards.
Int128 valuesFrom(const SequenceRecord& sequence, std::int64_t value) {
  const Int128 limit = sequence.increment > 0 ? sequence.highest : sequence.lowest;
  return (limit - value) / sequence.increment + 1;
}

// Returns the state `steps` values after `from`. At its limit, a sequence either cycles or stops.
State advanced(const SequenceRecord& sequence, State from, std::int64_t steps) {
  const auto valueAfter = [&](std::int64_t value, Int128 count) {
    return static_cast<std::int64_t>(value + count * sequence.increment);
  };
  const Int128 left = valuesFrom(sequence, from.value);
  if (steps < left) return {valueAfter(from.value, steps)};
  if (!sequence.cycles) return {valueAfter(from.value, left - 1), true};
  const std::int64_t first = sequence.increment > 0 ? sequence.lowest : sequence.highest;
  return {valueAfter(first, (steps - left) % valuesFrom(sequence, first))};
}

void store(Storage& storage, const SequenceRecord& record, Durability durability) {
  WriteBatch batch;
  batch.put(storage.metadata(), records::keyOf(records::sequence, record.name),
            encodeSequence(record));
  storage.write(batch, durability);
}

}  // namespace

class Sequences::Sequence {
 public:
  Sequence(Storage& storage, SequenceRecord record)
      : storage_(storage), record_(std::move(record)), next_(record_.unreserved) {}

  void next(std::span<std::int64_t> values) {
    const std::scoped_lock lock(mutex_);
    State position = take(std::ssize(values));
    for (std::int64_t& value : values) {
      value = position.value;
      position = advanced(record_, position, 1);
    }
  }

  std::int64_t nextBlock(std::int64_t count) {
    const std::scoped_lock lock(mutex_);
    if (count < 1)
      fail(ErrorCode::BadValueCount, "NEXT n VALUES needs an n of at least 1, not {}.", count);
    if (record_.cycles && count > 1) {
      fail(ErrorCode::BlockOfCyclingSequence,
           "{} cycles, so it cannot give several values in a row.", record_.name.name.toSql());
    }
    return take(count).value;
  }

  std::int64_t current() {
    const std::scoped_lock lock(mutex_);
    if (!last_)
      fail(ErrorCode::NoCurrentValue, "{} has no CURRENT VALUE until a NEXT VALUE is taken.",
           record_.name.name.toSql());
    return *last_;
  }

  void drop() {
    const std::scoped_lock lock(mutex_);
    WriteBatch batch;
    batch.remove(storage_.metadata(), records::keyOf(records::sequence, record_.name));
    storage_.write(batch, Durability::Disk);
    isDropped_ = true;
  }

  void giveBackUnused() noexcept {
    try {
      record_.unreserved = next_;
      if (reserved_ > 0) store(storage_, record_, Durability::Process);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // A failed write only leaves a gap in the sequence, as a crash does.
    }
  }

 private:
  // Takes `count` values, and returns the state at the first of them. Requires that mutex_ is held.
  State take(std::int64_t count) {
    const auto name = [&] { return record_.name.name.toSql(); };
    if (isDropped_) fail(ErrorCode::SequenceNotFound, "The sequence {} has been dropped.", name());
    if (!record_.cycles && (next_.isPastLimit || valuesFrom(record_, next_.value) < count)) {
      if (record_.increment > 0)
        fail(ErrorCode::SequenceAtMaximum, "{} would pass its MAXVALUE, {}.", name(),
             record_.highest);
      fail(ErrorCode::SequenceAtMinimum, "{} would pass its MINVALUE, {}.", name(), record_.lowest);
    }
    if (reserved_ < count) {
      const std::int64_t wanted = std::max(count, record_.cacheSize);
      record_.unreserved = advanced(record_, next_, wanted);
      store(storage_, record_, Durability::Disk);
      reserved_ = wanted;
    }
    reserved_ -= count;
    last_ = advanced(record_, next_, count - 1).value;
    return std::exchange(next_, advanced(record_, next_, count));
  }

  Storage& storage_;
  std::mutex mutex_;
  SequenceRecord record_;
  State next_;
  std::int64_t reserved_ = 0;  // The number of reserved values, starting at `next_`.
  std::optional<std::int64_t> last_;
  bool isDropped_ = false;
};

Sequences::~Sequences() {
  for (const auto& [name, sequence] : loaded_) sequence->giveBackUnused();
}

std::shared_ptr<Sequences::Sequence> Sequences::load(const OwnedName& name) {
  if (const auto found = loaded_.find(name); found != loaded_.end()) return found->second;
  std::string record;
  if (!storage_.metadata().get(records::keyOf(records::sequence, name), nullptr, record))
    return nullptr;
  return loaded_[name] = std::make_shared<Sequence>(storage_, decodeSequence(record));
}

std::shared_ptr<Sequences::Sequence> Sequences::find(const OwnedName& name) {
  const std::scoped_lock lock(mutex_);
  if (auto own = load(name)) return own;
  if (auto shared = load({"", name.name})) return shared;
  std::vector<std::string> known;
  for (const SequenceRecord& other : list()) {
    if (other.name.isSeenBy(name.tenant)) known.push_back(other.name.name.toSql());
  }
  fail(ErrorCode::SequenceNotFound, "There is no sequence {}.{}", name.name.toSql(),
       didYouMean(name.name.toString(), known));
}

bool Sequences::create(const SequenceRecord& record) {
  const std::scoped_lock lock(mutex_);
  if (load(record.name)) return false;
  store(storage_, record, Durability::Disk);
  return true;
}

bool Sequences::drop(const OwnedName& name) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Sequence> sequence = load(name);
  if (!sequence) return false;
  sequence->drop();
  loaded_.erase(name);
  return true;
}

std::vector<SequenceRecord> Sequences::list() const {
  std::vector<SequenceRecord> all;
  records::forEach(
      storage_.metadata(), {records::sequence},
      [&](std::string_view, std::string_view value) { all.push_back(decodeSequence(value)); });
  return all;
}

void Sequences::next(const OwnedName& name, std::span<std::int64_t> values) {
  find(name)->next(values);
}

std::int64_t Sequences::nextBlock(const OwnedName& name, std::int64_t count) {
  return find(name)->nextBlock(count);
}

std::int64_t Sequences::current(const OwnedName& name) { return find(name)->current(); }

}  // namespace bennu
