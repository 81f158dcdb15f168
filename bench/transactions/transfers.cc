#include "transactions/transfers.h"

#include <fmt/format.h>

#include <future>
#include <random>

#include "harness/contest.h"
#include "harness/timing.h"
#include "peers/bennu_sql.h"
#include "peers/sqlite.h"

namespace bench::transactions {
namespace {

constexpr std::int64_t branches = 10;
constexpr std::int64_t tellers = 10 * branches;

constexpr std::string_view accountSql = "UPDATE account SET balance = balance + ? WHERE id = ?";
constexpr std::string_view balanceSql = "SELECT balance FROM account WHERE id = ?";
constexpr std::string_view tellerSql = "UPDATE teller SET balance = balance + ? WHERE id = ?";
constexpr std::string_view branchSql = "UPDATE branch SET balance = balance + ? WHERE id = ?";
constexpr std::string_view historySql = "INSERT INTO history VALUES (?, ?, ?, ?)";
constexpr std::string_view totalsSql =
    "SELECT (SELECT SUM(balance) FROM account), (SELECT SUM(balance) FROM teller), "
    "(SELECT SUM(balance) FROM branch), (SELECT SUM(delta) FROM history)";

// Returns the statements that create and fill the tables. `options` ends a keyed table's
// definition.
std::vector<std::string> setUpSql(std::int64_t accounts, std::string_view options) {
  std::vector<std::string> script{
      "CREATE TABLE history (account BIGINT, teller BIGINT, branch BIGINT, delta BIGINT)"};
  using Size = std::pair<const char*, std::int64_t>;
  for (const auto& [name, rows] :
       {Size{"account", accounts}, Size{"teller", tellers}, Size{"branch", branches}}) {
    script.push_back(
        fmt::format("CREATE TABLE {} (id BIGINT PRIMARY KEY, balance BIGINT, filler VARCHAR) {}",
                    name, options));
    script.push_back(
        fmt::format("INSERT INTO {} WITH RECURSIVE c (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM "
                    "c WHERE n + 1 < {}) SELECT n, 0, '{}' FROM c",
                    name, rows, std::string(84, 'x')));
  }
  return script;
}

struct Transfer {
  std::int64_t account;
  std::int64_t teller;
  std::int64_t branch;
  std::int64_t delta;
};

Transfer randomTransfer(std::mt19937_64& random, std::int64_t accounts) {
  const auto below = [&](std::int64_t limit) {
    return static_cast<std::int64_t>(random() % limit);
  };
  const std::int64_t teller = below(tellers);
  return {below(accounts), teller, teller % branches, below(10'000) - 5'000};
}

class BennuClient {
 public:
  explicit BennuClient(const std::filesystem::path& directory) : connection_(connect(directory)) {
    connection_.setAutoCommit(false);
  }

  void run(const Transfer& transfer) {
    execute(account_, {transfer.delta, transfer.account});
    balance_.setLong(1, transfer.account);
    for (bennu::ResultSet found = balance_.executeQuery(); found.next();)
      benchmark::DoNotOptimize(found.getLong(1));
    execute(teller_, {transfer.delta, transfer.teller});
    execute(branch_, {transfer.delta, transfer.branch});
    execute(history_, {transfer.account, transfer.teller, transfer.branch, transfer.delta});
    connection_.commit();
  }

 private:
  static void execute(bennu::PreparedStatement& statement,
                      std::initializer_list<std::int64_t> values) {
    int index = 0;
    for (const std::int64_t value : values) statement.setLong(++index, value);
    statement.executeUpdate();
  }

  bennu::Connection connection_;
  bennu::PreparedStatement account_ = connection_.prepareStatement(accountSql);
  bennu::PreparedStatement balance_ = connection_.prepareStatement(balanceSql);
  bennu::PreparedStatement teller_ = connection_.prepareStatement(tellerSql);
  bennu::PreparedStatement branch_ = connection_.prepareStatement(branchSql);
  bennu::PreparedStatement history_ = connection_.prepareStatement(historySql);
};

class SqliteClient {
 public:
  explicit SqliteClient(const std::filesystem::path& directory) : connection_(directory) {}

  void run(const Transfer& transfer) {
    begin_.step();
    execute(account_, {transfer.delta, transfer.account});
    balance_.bind(1, transfer.account);
    while (balance_.step()) benchmark::DoNotOptimize(balance_.getLong(1));
    execute(teller_, {transfer.delta, transfer.teller});
    execute(branch_, {transfer.delta, transfer.branch});
    execute(history_, {transfer.account, transfer.teller, transfer.branch, transfer.delta});
    commit_.step();
  }

 private:
  static void execute(SqliteStatement& statement, std::initializer_list<std::int64_t> values) {
    int index = 0;
    for (const std::int64_t value : values) statement.bind(++index, value);
    statement.step();
  }

  Sqlite connection_;
  SqliteStatement begin_ = connection_.prepare("BEGIN IMMEDIATE");
  SqliteStatement account_ = connection_.prepare(accountSql);
  SqliteStatement balance_ = connection_.prepare(balanceSql);
  SqliteStatement teller_ = connection_.prepare(tellerSql);
  SqliteStatement branch_ = connection_.prepare(branchSql);
  SqliteStatement history_ = connection_.prepare(historySql);
  SqliteStatement commit_ = connection_.prepare("COMMIT");
};

// Runs `each` transfers on every client at once, and returns the seconds that they took.
template <typename Client>
double timeClients(std::vector<Client>& clients, std::int64_t accounts, std::int64_t each,
                   int round) {
  const Stopwatch stopwatch;
  std::vector<std::future<void>> threads;
  for (Client& client : clients) {
    const std::uint64_t seed = round * clients.size() + threads.size();
    threads.push_back(std::async(std::launch::async, [&, seed] {
      std::mt19937_64 random(seed);
      for (std::int64_t done = 0; done < each; ++done) client.run(randomTransfer(random, accounts));
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
  return stopwatch.seconds();
}

}  // namespace

void measureTransfers(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                      std::int64_t accounts, std::int64_t transfers, int threads) {
  const ScratchDirectory scratch = data.scratch();
  bennu::Connection conn = connect(scratch.path() / "bennu");
  for (const std::string& sql : setUpSql(accounts, "")) conn.execute(sql);
  Sqlite sqlite(scratch.path() / "sqlite");
  for (const std::string& sql : setUpSql(accounts, "WITHOUT ROWID")) sqlite.run(sql);

  std::vector<BennuClient> bennuClients;
  std::vector<SqliteClient> sqliteClients;
  for (int thread = 0; thread < threads; ++thread) {
    bennuClients.emplace_back(scratch.path() / "bennu");
    sqliteClients.emplace_back(scratch.path() / "sqlite");
  }
  settle();

  const std::int64_t each = std::max<std::int64_t>(transfers / threads, 1);
  const auto bennuTurn = [&](int round) {
    return Turn{timeClients(bennuClients, accounts, each, round),
                answerOf(conn.createStatement().executeQuery(totalsSql))};
  };
  const auto sqliteTurn = [&](int round) {
    return Turn{timeClients(sqliteClients, accounts, each, round), sqlite.run(totalsSql)};
  };
  const std::vector<double> seconds =
      runContest(state, {{"bennu", bennuTurn}, {"sqlite", sqliteTurn}});
  const auto count = static_cast<double>(each * threads);
  scores.add({fmt::format("TPC-B transactions from {} thread{}", threads, threads == 1 ? "" : "s"),
              "per s", count / seconds[0], "SQLite", count / seconds[1],
              threads == 1 ? Target{Goal::AtLeast, 1} : Target{}});
}

}  // namespace bench::transactions
