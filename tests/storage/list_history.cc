#include "storage/list_history.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

namespace bennu::test {

ListHistory::ListHistory(const std::vector<Transaction>& committed,
                         std::map<int, Writers> finalRows)
    : versions_(std::move(finalRows)) {
  std::set<int> numbers{0};
  for (const Transaction& transaction : committed) {
    numbers.insert(transaction.number);
    for (const auto& [key, writers] : transaction.deleted) {
      EXPECT_FALSE(versions_.contains(key)) << "The deleted row " << key << " came back.";
      versions_[key] = writers;
      versions_[key].push_back(transaction.number);
      deletedKeys_.insert(key);
    }
  }
  for (const auto& [key, writers] : versions_) {
    for (std::size_t at = 0; at < writers.size(); ++at) {
      EXPECT_TRUE(numbers.contains(writers[at])) << "Row " << key << " has an aborted write.";
      if (at > 0) addEdge(writers[at - 1], writers[at]);
    }
  }
  for (const Transaction& transaction : committed) {
    for (const Read& read : transaction.reads) addRead(transaction.number, read);
  }
}

// A reader follows the writer of the version that it saw, and precedes the writer of the next one.
void ListHistory::addRead(int reader, const Read& read) {
  const Writers& all = versions_[read.key];
  std::size_t seen = 0;
  if (read.writers) {
    seen = read.writers->size();
    ASSERT_TRUE(seen <= all.size() &&
                std::equal(all.begin(), all.begin() + seen, read.writers->begin()))
        << "Transaction " << reader << " saw a version of row " << read.key << " that was lost.";
  } else if (read.key % 2 == 0) {
    ASSERT_TRUE(deletedKeys_.contains(read.key))
        << "Transaction " << reader << " missed row " << read.key << ", which nobody deleted.";
    seen = all.size();
  }
  if (seen > 0) addEdge(all[seen - 1], reader);
  if (seen < all.size()) addEdge(reader, all[seen]);
}

void ListHistory::addEdge(int earlier, int later) {
  if (earlier != later) successors_[earlier].insert(later);
}

std::vector<int> ListHistory::findCycle() const {
  std::vector<int> path;
  std::set<int> visited;
  for (const auto& [number, successors] : successors_) {
    if (reachesCycle(number, path, visited)) break;
  }
  return path;
}

// Searches depth first. `path` is left holding the cycle if there is one, and is otherwise
// restored.
bool ListHistory::reachesCycle(int number, std::vector<int>& path, std::set<int>& visited) const {
  if (const auto start = std::ranges::find(path, number); start != path.end()) {
    path.erase(path.begin(), start);
    return true;
  }
  if (!visited.insert(number).second || !successors_.contains(number)) return false;
  path.push_back(number);
  for (const int successor : successors_.at(number)) {
    if (reachesCycle(successor, path, visited)) return true;
  }
  path.pop_back();
  return false;
}

}  // namespace bennu::test
