#include "storage/locks/spilled_locks.h"

#include <algorithm>
#include <string>

#include "base/common/bytes.h"

namespace bennu {
namespace {

std::string sortableFormOf(LockKey key) {
  std::string bytes;
  appendBigEndian(bytes, key, sizeof key);
  return bytes;
}

// The value of an entry. The stronger mode sorts later.
std::string_view markOf(LockMode mode) { return mode == LockMode::Exclusive ? "x" : ""; }

std::shared_ptr<const SortedFile> mergeLockFiles(const SortedFile& one, const SortedFile& other,
                                                 const std::filesystem::path& directory) {
  auto merged = std::make_shared<SortedFile>(directory, one.size() + other.size());
  SortedFile::Cursor left(one);
  SortedFile::Cursor right(other);
  bool hasLeft = left.seek("");
  bool hasRight = right.seek("");
  while (hasLeft || hasRight) {
    const bool takesLeft = hasLeft && (!hasRight || left.key() <= right.key());
    const bool takesRight = hasRight && (!hasLeft || right.key() <= left.key());
    merged->add(takesLeft ? left.key() : right.key(),
                std::max(takesLeft ? left.value() : "", takesRight ? right.value() : ""));
    if (takesLeft) hasLeft = left.next();
    if (takesRight) hasRight = right.next();
  }
  merged->finish();
  return merged;
}

}  // namespace

std::optional<LockMode> SpilledLocks::find(LockKey key) const {
  const std::string wanted = sortableFormOf(key);
  std::string scratch;
  std::optional<LockMode> strongest;
  for (const auto& file : files_) {
    const std::optional<std::string_view> mark = file->find(wanted, scratch);
    if (mark == markOf(LockMode::Exclusive)) return LockMode::Exclusive;
    if (mark) strongest = LockMode::Shared;
  }
  return strongest;
}

SpilledLocks SpilledLocks::with(std::vector<Lock> added,
                                const std::filesystem::path& directory) const {
  std::ranges::sort(added);
  auto file = std::make_shared<SortedFile>(directory, added.size());
  for (std::size_t i = 0; i < added.size(); ++i) {
    const bool isUpgradedLater = i + 1 < added.size() && added[i + 1].first == added[i].first;
    if (!isUpgradedLater) file->add(sortableFormOf(added[i].first), markOf(added[i].second));
  }
  file->finish();

  SpilledLocks all = *this;
  std::shared_ptr<const SortedFile> newest = std::move(file);
  for (; !all.files_.empty() && all.files_.back()->size() <= 2 * newest->size();
       all.files_.pop_back())
    newest = mergeLockFiles(*all.files_.back(), *newest, directory);
  all.files_.push_back(std::move(newest));
  return all;
}

}  // namespace bennu
