#include "sql/introspection/row_addresses.h"

#include "base/common/error.h"
#include "base/types/postgres_binary.h"
#include "base/types/vector_buffer.h"

namespace bennu {
namespace {

// An offset counts from 1, so a block holds fewer numbers than its 16 bits could.
constexpr std::int64_t numbersInBlock = 1 << 15;
constexpr std::int64_t firstGivenNumber = std::int64_t{1} << 46;
constexpr std::size_t maxRows = 5'000'000;

std::int64_t addressOfNumber(std::int64_t number) {
  return (number / numbersInBlock) << 16 | (number % numbersInBlock + 1);
}

bool isOneInteger(TypeList types) { return types.size() == 1 && types[0].isIntegral(); }

}  // namespace

std::int64_t RowAddresses::addressOf(std::uint32_t table, std::span<const Value> key,
                                     TypeList types) {
  if (isOneInteger(types) && !key[0].isNull()) {
    const auto number = key[0].as<std::int64_t>();
    if (number >= 0 && number < firstGivenNumber) return addressOfNumber(number);
  }
  std::string bytes;
  for (std::size_t i = 0; i < key.size(); ++i) {
    VectorBuffer value(types[i].physical());
    value.append(key[i]);
    postgres::appendField(bytes, value.view(), 0, types[i], /*isBinary=*/true,
                          postgres::defaultStyle());
    // The binary form has only microseconds.
    if (!key[i].isNull() && types[i].physical() == Physical::Timestamp)
      bytes += fmt::format("{:09}", key[i].as<Timestamp>().nanos);
  }
  std::unique_lock lock(mutex_);
  if (rows_.size() >= maxRows) {
    lock.unlock();
    forget();
    fail(ErrorCode::LimitExceeded,
         "A transaction can read the ctid of {} rows whose keys are not one integer.", maxRows);
  }
  const auto [entry, isNew] =
      numbers_.try_emplace({table, std::move(bytes)}, firstNumber_ + std::ssize(rows_));
  if (isNew) {
    rows_.push_back({table, {key.begin(), key.end()}});
    bytes_ += sizeof(*entry) + sizeof(Row) + key.size_bytes() + 2 * entry->first.second.size();
  }
  return addressOfNumber(firstGivenNumber + entry->second);
}

Value RowAddresses::keyAt(std::uint32_t table, std::int64_t address, TypeList types,
                          std::size_t column) {
  const std::int64_t number = (address >> 16) * numbersInBlock + (address & UINT16_MAX) - 1;
  if (number < 0 || addressOfNumber(number) != address) return {};
  if (number < firstGivenNumber)
    return isOneInteger(types) && number <= types[0].highest() ? Value(number) : Value();

  const std::scoped_lock lock(mutex_);
  const std::int64_t index = number - firstGivenNumber - firstNumber_;
  if (index < 0 || index >= std::ssize(rows_))
    fail(ErrorCode::ChangeNotAllowed,
         "The ctid of this row was valid only in the transaction that read it.");
  return rows_[index].table == table ? rows_[index].key[column] : Value();
}

void RowAddresses::forget() {
  const std::scoped_lock lock(mutex_);
  firstNumber_ += std::ssize(rows_);
  rows_ = std::vector<Row>();
  numbers_.clear();
  bytes_ = 0;
}

}  // namespace bennu
