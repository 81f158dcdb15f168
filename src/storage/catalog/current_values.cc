#include "storage/catalog/current_values.h"

#include "base/common/error.h"

namespace bennu {

void CurrentValues::set(const SequencePtr& sequence, std::int64_t value) {
  const std::scoped_lock lock(mutex_);
  last_ = value;
  if (const auto known = values_.find(sequence->identity()); known != values_.end()) {
    known->second = value;
    return;
  }
  std::erase_if(values_, [](const auto& each) { return each.first.expired(); });
  values_.emplace(sequence->identity(), value);
}

std::int64_t CurrentValues::get(const SequencePtr& sequence) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = values_.find(sequence->identity()); known != values_.end())
    return known->second;
  fail(ErrorCode::NoCurrentValue,
       "{} has no CURRENT VALUE until this connection takes a NEXT VALUE.",
       sequence->name().name.toSql());
}

std::int64_t CurrentValues::last() const {
  const std::scoped_lock lock(mutex_);
  if (!last_)
    fail(ErrorCode::NoCurrentValue, "This connection has taken no value from a sequence.");
  return *last_;
}

}  // namespace bennu
