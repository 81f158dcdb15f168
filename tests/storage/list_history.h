// Records what committed transactions saw of rows that hold lists, and finds the dependencies that
// no serial order can satisfy.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace bennu::test {

// Each write appends its transaction's number to a row's list, so a list names its own version and
// all the earlier ones. Transaction 0 wrote the rows with even keys, which may be deleted but never
// come back. Rows with odd keys may be inserted but are never deleted. The absence of a row
// therefore names one version too.
class ListHistory {
 public:
  using Writers = std::vector<int>;

  struct Read {
    int key = 0;
    std::optional<Writers> writers;  // This is empty if a search covered the key and found no row.
  };

  struct Transaction {
    int number = 0;
    std::vector<Read> reads;         // These include the versions that it wrote.
    std::map<int, Writers> deleted;  // The last list of each row that it deleted, by key.
  };

  // `finalRows` holds the rows that are left after all the transactions. The test fails if one of
  // them saw a version that was never committed, or if a write was lost.
  ListHistory(const std::vector<Transaction>& committed, std::map<int, Writers> finalRows);

  // Returns transactions of which each must precede the next, and the last must precede the first.
  // Returns none if the history is serializable.
  [[nodiscard]] std::vector<int> findCycle() const;

 private:
  void addRead(int reader, const Read& read);
  void addEdge(int earlier, int later);
  bool reachesCycle(int number, std::vector<int>& path, std::set<int>& visited) const;

  std::map<int, Writers> versions_;  // All the writers of each key in order, with its deleter.
  std::set<int> deletedKeys_;
  std::map<int, std::set<int>> successors_;
};

}  // namespace bennu::test
