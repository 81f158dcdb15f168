// Tests that random concurrent transactions at SERIALIZABLE have no cycle of dependencies, and that
// the same check finds cycles at REPEATABLE READ.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <latch>
#include <mutex>
#include <random>
#include <sstream>
#include <thread>

#include "storage/list_history.h"
#include "support/result_text.h"
#include "support/seeds.h"

namespace bennu::test {
namespace {

constexpr int listKeys = 64;
constexpr int listGroups = 7;
constexpr int listClients = 4;

// Runs a statement that returns K and WRITERS, and returns the lists by their keys.
std::map<int, ListHistory::Writers> listsOf(Connection& connection, const std::string& sql) {
  std::map<int, ListHistory::Writers> lists;
  for (const auto& [key, text] : connection.query<int, std::string>(sql)) {
    EXPECT_FALSE(lists.contains(key)) << sql;
    std::istringstream numbers(text);
    for (int number = 0; numbers >> number;) lists[key].push_back(number);
  }
  return lists;
}

// The table that the clients share, and their committed transactions. It is thread-safe.
class ListTable {
 public:
  ListTable() {
    Connection connection = database_.connect();
    connection.execute("CREATE TABLE lists (k INTEGER PRIMARY KEY, g INTEGER, writers VARCHAR)");
    connection.execute("CREATE INDEX by_group ON lists (g) INCLUDE (writers)");
    for (int key = 0; key < listKeys; key += 2) {
      connection.execute("INSERT INTO lists VALUES (?, ?, '0')", key, key % listGroups);
    }
    connection.commit();
    EXPECT_THAT(planOf(connection, "SELECT k, writers FROM lists WHERE g = 1"),
                testing::HasSubstr("BY_GROUP"));
  }

  [[nodiscard]] Connection connect() const { return database_.connect(); }
  int nextNumber() { return ++lastNumber_; }

  void record(const ListHistory::Transaction& transaction) {
    const std::scoped_lock lock(mutex_);
    committed_.push_back(transaction);
  }

  // Call this after the clients have finished.
  [[nodiscard]] std::vector<int> findCycle() const {
    Connection connection = connect();
    EXPECT_THAT(rowsOf(connection, "CHECK DATABASE"), testing::IsEmpty());
    return ListHistory(committed_, listsOf(connection, "SELECT k, writers FROM lists")).findCycle();
  }

 private:
  Database database_ = Database::open("bennu::memory:");
  std::atomic<int> lastNumber_ = 0;
  std::mutex mutex_;
  std::vector<ListHistory::Transaction> committed_;
};

struct ListWorkload {
  Isolation level = Isolation::Serializable;
  // If rows are only inserted, every cycle passes through a row that a search did not find.
  bool onlyInserts = false;
  // If each client writes only its own keys, no statement waits.
  bool sharesKeys = false;
};

// Runs random transactions, one statement at a time.
class ListClient {
 public:
  ListClient(ListTable& table, ListWorkload workload, std::uint64_t seed, int client)
      : table_(table),
        workload_(workload),
        client_(client),
        connection_(table.connect()),
        seed_((seed * listClients + client) * 1000),
        random_(seed_) {
    connection_.setTransactionIsolation(workload.level);
    restart();
  }

  [[nodiscard]] bool isDone() const { return commits_ == 25; }

  // Runs the next statement or commits. After a conflict, the same transaction starts again.
  void step() {
    constexpr int conflict = 523;
    try {
      if (statementsLeft_-- > 0) return below(2) == 0 ? read() : write();
      connection_.commit();
      table_.record(transaction_);
      ++commits_;
    } catch (const SQLException& error) {
      connection_.rollback();
      if (error.getErrorCode() != conflict) throw;
    }
    restart();
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  void restart() {
    random_.seed(seed_ + commits_);
    statementsLeft_ = 2 + below(3);
    transaction_ = {.number = table_.nextNumber()};
  }

  void read() {
    const int first = below(listKeys);
    const int last = first + below(12);
    const int group = first % listGroups;
    switch (below(3)) {
      case 0: return search(fmt::format("k = {}", first), [&](int key) { return key == first; });
      case 1:
        return search(fmt::format("k BETWEEN {} AND {}", first, last),
                      [&](int key) { return key >= first && key <= last; });
      default:
        return search(fmt::format("g = {}", group),
                      [&](int key) { return key % listGroups == group; });
    }
  }

  // A search reads every key that its condition covers, whether or not the key has a row.
  void search(const std::string& condition, const std::function<bool(int)>& covers) {
    const auto found = listsOf(connection_, "SELECT k, writers FROM lists WHERE " + condition);
    for (int key = 0; key < listKeys; ++key) {
      if (found.contains(key)) {
        EXPECT_TRUE(covers(key)) << condition;
        transaction_.reads.push_back({key, found.at(key)});
      } else if (covers(key)) {
        transaction_.reads.push_back({key, std::nullopt});
      }
    }
  }

  void write() {
    const int owner = workload_.sharesKeys ? below(listClients) : client_;
    const int evenKey = 2 * (below(listKeys / 2 / listClients) * listClients + owner);
    const int choice = below(8);
    if (workload_.onlyInserts || choice < 2) return insert(evenKey + 1);
    if (choice == 2) return remove(evenKey);
    append(evenKey + below(2));
  }

  void insert(int key) {
    const std::string sql = fmt::format(
        "INSERT INTO lists VALUES ({}, {}, '{}') ON CONFLICT DO NOTHING RETURNING k, writers", key,
        key % listGroups, transaction_.number);
    const auto found = listsOf(connection_, sql);
    if (!found.empty()) transaction_.reads.push_back({key, found.at(key)});
  }

  void append(int key) {
    change(key, fmt::format("UPDATE lists SET writers = writers || ' {}'", transaction_.number));
  }

  void remove(int key) {
    if (const auto writers = change(key, "DELETE FROM lists")) transaction_.deleted[key] = *writers;
  }

  // Runs `statement` on one key, and returns the list that it wrote or deleted, if any.
  std::optional<ListHistory::Writers> change(int key, std::string_view statement) {
    const auto found =
        listsOf(connection_, fmt::format("{} WHERE k = {} RETURNING k, writers", statement, key));
    std::optional<ListHistory::Writers> writers;
    if (!found.empty()) writers = found.at(key);
    transaction_.reads.push_back({key, writers});
    return writers;
  }

  ListTable& table_;
  ListWorkload workload_;
  int client_;
  Connection connection_;
  std::uint64_t seed_;
  std::mt19937_64 random_;
  int commits_ = 0;
  int statementsLeft_ = 0;
  ListHistory::Transaction transaction_;
};

// Interleaves the clients' statements on one thread, so that the seed decides the history.
std::vector<int> cycleWhenInterleaved(std::uint64_t seed, ListWorkload workload) {
  ListTable table;
  std::vector<ListClient> clients;
  for (int client = 0; client < listClients; ++client) {
    clients.emplace_back(table, workload, seed, client);
  }
  std::mt19937_64 random(seed);
  while (!std::ranges::all_of(clients, &ListClient::isDone)) {
    ListClient& client = clients[random() % listClients];
    if (!client.isDone()) client.step();
  }
  return table.findCycle();
}

void runListClient(ListClient client, std::latch& start) {
  start.arrive_and_wait();
  while (!client.isDone()) {
    ASSERT_NO_THROW(client.step());
    std::this_thread::yield();
  }
}

TEST(SerializableHistories, OfThreadsHaveNoCycle) {
  forEachSeed(6, [](std::uint64_t seed) {
    ListTable table;
    std::latch start(listClients);
    std::vector<std::jthread> threads;
    for (int client = 0; client < listClients; ++client) {
      threads.emplace_back(runListClient, ListClient(table, {.sharesKeys = true}, seed, client),
                           std::ref(start));
    }
    threads.clear();
    EXPECT_THAT(table.findCycle(), testing::IsEmpty());
  });
}

TEST(SerializableHistories, OfInterleavedStatementsHaveNoCycle) {
  forEachSeed(4, [](std::uint64_t seed) {
    EXPECT_THAT(cycleWhenInterleaved(seed, {}), testing::IsEmpty());
    EXPECT_THAT(cycleWhenInterleaved(seed, {.onlyInserts = true}), testing::IsEmpty());
  });
}

// Not every history at REPEATABLE READ has a cycle, so this tries fixed seeds until one does.
bool repeatableReadYieldsCycle(bool onlyInserts) {
  const ListWorkload workload{.level = Isolation::RepeatableRead, .onlyInserts = onlyInserts};
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    if (!cycleWhenInterleaved(seed, workload).empty()) return true;
  }
  return false;
}

TEST(SerializableHistories, CheckFindsCyclesAtRepeatableRead) {
  EXPECT_TRUE(repeatableReadYieldsCycle(/*onlyInserts=*/false));
}

TEST(SerializableHistories, CheckFindsPhantomsAtRepeatableRead) {
  EXPECT_TRUE(repeatableReadYieldsCycle(/*onlyInserts=*/true));
}

}  // namespace
}  // namespace bennu::test
