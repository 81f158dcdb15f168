#include "storage/catalog/sequences.h"

#include <absl/cleanup/cleanup.h>
#include <algorithm>
#include <optional>

#include "base/common/name_suggestions.h"
#include "base/common/postgres_states.h"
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

SequenceRecord renamed(SequenceRecord record, const OwnedName& name) {
  record.name = name;
  return record;
}

void store(Storage& storage, const SequenceRecord& record, Durability durability) {
  WriteBatch batch;
  batch.put(storage.metadata(), records::keyOf(records::sequence, record.name),
            encodeSequence(record));
  storage.write(batch, durability);
}

}  // namespace

Sequence::Sequence(const OwnedName& name, std::shared_ptr<Sequence> original)
    : Sequence(original->storage_, {.name = name}, Status::Uncommitted) {
  identity_ = original->identity_;
  original_ = original->original_ ? original->original_ : std::move(original);
}

void Sequence::leaveOriginal() {
  if (!original_) return;
  record_ = exactRecord();
  next_ = record_.unreserved;
  original_ = nullptr;
}

SequenceRecord Sequence::record() const {
  if (original_) return renamed(original_->record(), name());
  const std::scoped_lock lock(mutex_);
  return record_;
}

Sequence::Status Sequence::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void Sequence::setStatus(Status status) {
  const std::scoped_lock lock(mutex_);
  status_ = status;
}

void Sequence::next(std::span<std::int64_t> values) {
  if (original_) return original_->next(values);
  const std::scoped_lock lock(mutex_);
  State position = take(std::ssize(values));
  for (std::int64_t& value : values) {
    value = position.value;
    position = advanced(record_, position, 1);
  }
}

std::int64_t Sequence::nextBlock(std::int64_t count) {
  if (original_) return original_->nextBlock(count);
  const std::scoped_lock lock(mutex_);
  if (count < 1)
    fail(ErrorCode::BadValueCount, "NEXT n VALUES needs an n of at least 1, not {}.", count);
  if (record_.cycles && count > 1) {
    fail(ErrorCode::BlockOfCyclingSequence, "{} cycles, so it cannot give several values in a row.",
         name().name.toSql());
  }
  return take(count).value;
}

std::int64_t lastValueOf(const SequenceRecord& record) {
  const State& next = record.unreserved;
  if (!record.isCalled || next.isPastLimit) return next.value;
  const Int128 before = Int128{next.value} - record.increment;
  if (before >= record.lowest && before <= record.highest) return static_cast<std::int64_t>(before);
  // The sequence has just cycled. The last value of a whole cycle may fall short of the limit.
  const std::int64_t first = record.increment > 0 ? record.lowest : record.highest;
  return static_cast<std::int64_t>(first + (valuesFrom(record, first) - 1) * record.increment);
}

SequenceRecord Sequence::exactRecord() const {
  if (original_) return renamed(original_->exactRecord(), name());
  const std::scoped_lock lock(mutex_);
  SequenceRecord exact = record_;
  exact.unreserved = next_;
  return exact;
}

void Sequence::replace(SequenceRecord record, std::int64_t value) {
  if (value < record.lowest || value > record.highest)
    failAs(states::numericValueOutOfRange, {}, ErrorCode::ArgumentOutOfRange,
           "{} is not from {} to {}, the limits of {}.", value, record.lowest, record.highest,
           name().name.toSql());
  record.unreserved = advanced(record, {value}, record.isCalled ? 1 : 0);
  if (status_ == Status::Stored) store(storage_, record, Durability::Remote);
  // The name is read without the mutex, so it must not be assigned.
  std::tie(record_.start, record_.increment, record_.lowest, record_.highest, record_.cacheSize,
           record_.cycles, record_.unreserved, record_.isCalled) =
      std::tie(record.start, record.increment, record.lowest, record.highest, record.cacheSize,
               record.cycles, record.unreserved, record.isCalled);
  next_ = record.unreserved;
  reserved_ = 0;
}

void Sequence::setValue(std::int64_t value, bool isCalled) {
  if (original_) return original_->setValue(value, isCalled);
  const std::scoped_lock lock(mutex_);
  SequenceRecord record = record_;
  record.isCalled = isCalled;
  replace(std::move(record), value);
}

void Sequence::setOptions(const SequenceRecord& options) {
  if (original_) return original_->setOptions(options);
  const std::scoped_lock lock(mutex_);
  SequenceRecord exact = record_;
  exact.unreserved = next_;
  SequenceRecord record = renamed(options, name());
  record.isCalled = exact.isCalled;
  replace(std::move(record), lastValueOf(exact));
}

void Sequence::giveBackUnused() noexcept {
  try {
    record_.unreserved = next_;
    if (reserved_ > 0 && status_ == Status::Stored) store(storage_, record_, Durability::Process);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // A failed write only leaves a gap in the sequence, as a crash does.
  }
}

State Sequence::take(std::int64_t count) {
  const auto named = [&] { return name().name.toSql(); };
  if (status_ == Status::Dropped)
    fail(ErrorCode::SequenceNotFound, "The sequence {} has been dropped.", named());
  if (!record_.cycles && (next_.isPastLimit || valuesFrom(record_, next_.value) < count)) {
    if (record_.increment > 0)
      fail(ErrorCode::SequenceAtMaximum, "{} would pass its MAXVALUE, {}.", named(),
           record_.highest);
    fail(ErrorCode::SequenceAtMinimum, "{} would pass its MINVALUE, {}.", named(), record_.lowest);
  }
  record_.isCalled = true;
  if (reserved_ < count) {
    const std::int64_t wanted = std::max(count, record_.cacheSize);
    record_.unreserved = advanced(record_, next_, wanted);
    if (status_ == Status::Stored) store(storage_, record_, Durability::Remote);
    reserved_ = wanted;
  }
  reserved_ -= count;

  return std::exchange(next_, advanced(record_, next_, count));
}

Sequences::~Sequences() {
  for (const auto& [name, sequence] : loaded_) sequence->giveBackUnused();
}

void Sequences::follow(KeySpacePtr metadata) {
  const std::scoped_lock lock(mutex_, metadataMutex_);
  metadata_.swap(metadata);
  loaded_.clear();
}

KeySpacePtr Sequences::metadata() const {
  const std::scoped_lock lock(metadataMutex_);
  return metadata_;
}

SequencePtr Sequences::load(const OwnedName& name) {
  if (const auto found = loaded_.find(name); found != loaded_.end()) return found->second;
  std::string record;
  if (!metadata()->get(records::keyOf(records::sequence, name), nullptr, record)) return nullptr;
  return loaded_[name] =
             std::make_shared<Sequence>(storage_, decodeSequence(record), Sequence::Status::Stored);
}

SequencePtr Sequences::find(const Catalog& catalog, const OwnedName& name) {
  if (const SequencePtr* changed = catalog.changedSequences().find(name)) return *changed;
  const std::scoped_lock lock(mutex_);
  return load(name);
}

SequencePtr Sequences::resolve(const Catalog& catalog, const OwnedName& name) {
  if (SequencePtr own = find(catalog, name)) return own;
  if (SequencePtr shared = find(catalog, {"", name.name})) return shared;
  std::vector<std::string> known;
  for (const SequenceRecord& other : list(catalog)) {
    if (other.name.isSeenBy(name.tenant)) known.push_back(other.name.name.toSql());
  }
  fail(ErrorCode::SequenceNotFound, "There is no sequence {}.{}", name.name.toSql(),
       didYouMean(name.name.toString(), known));
}

std::vector<SequenceRecord> Sequences::list(const Catalog& catalog) const {
  std::vector<SequenceRecord> all;
  records::forEach(*metadata(), {records::sequence},
                   [&](std::string_view key, std::string_view value) {
                     if (!catalog.changedSequences().contains(records::nameIn(key)))
                       all.push_back(decodeSequence(value));
                   });
  for (const auto& [name, sequence] : catalog.changedSequences()) {
    if (sequence) all.push_back(sequence->record());
  }
  return all;
}

// The mutex is held throughout, so that nobody loads a second object from a new record.
void Sequences::commit(const Catalog::Sequences& changed, WriteBatch& batch,
                       absl::FunctionRef<void()> write) {
  if (changed.empty()) return write();
  const std::scoped_lock lock(mutex_);
  std::vector<SequencePtr> replaced;
  absl::Cleanup restoreOnError = [&] {
    for (const SequencePtr& sequence : replaced) sequence->setStatus(Sequence::Status::Stored);
  };
  for (const auto& [name, sequence] : changed) {
    // The old sequence is stopped first, or its next reservation would write its record again.
    if (const SequencePtr old = load(name))
      replaced.emplace_back(old)->setStatus(Sequence::Status::Dropped);
  }
  for (const auto& [name, sequence] : changed) {
    if (sequence) sequence->leaveOriginal();
    const std::string key = records::keyOf(records::sequence, name);
    sequence ? batch.put(storage_.metadata(), key, encodeSequence(sequence->record()))
             : batch.remove(storage_.metadata(), key);
  }
  write();
  std::move(restoreOnError).Cancel();
  for (const auto& [name, sequence] : changed) {
    loaded_.erase(name);
    if (!sequence) continue;
    sequence->setStatus(Sequence::Status::Stored);
    loaded_[name] = sequence;
  }
}

}  // namespace bennu
