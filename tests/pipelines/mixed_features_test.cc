// Tests features together. The subject has constraints, search indexes, archives and perhaps a TTL,
// may live in a bucket, and is written in both dialects and by a pipeline. It must agree with a
// plain database in memory that has only the constraints.
#include <fmt/ranges.h>

#include <array>
#include <optional>
#include <random>
#include <utility>

#include "pipelines/pipeline_test.h"
#include "support/seeds.h"
#include "support/store_proxy.h"

namespace bennu::test {
namespace {

class MixedTrial {
 public:
  // `location` is a directory or a bucket.
  MixedTrial(std::uint64_t seed, std::string location)
      : random_(seed), location_(std::move(location)), hasTtl_(oneIn(2)) {}

  void run(int steps) {
    EXPECT_NO_THROW(runSteps(steps));
    if (testing::Test::HasFailure()) ADD_FAILURE() << "The script so far:\n" << script_;
  }

 private:
  static constexpr int itemIds = 90;
  static constexpr int expiredStock = 99;

  int below(int end) { return static_cast<int>(random_() % end); }
  bool oneIn(int count) { return below(count) == 0; }
  std::string oneOf(std::initializer_list<std::string> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  void runSteps(int steps) {
    open();
    createTables();
    for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      switch (below(8)) {
        case 0: sendMessages(); break;
        case 1: moveRange(); break;
        case 2: oneIn(3) ? open() : onSubject("UPDATE STATISTICS item"); break;
        default: runTransaction();
      }
      compare(oneIn(2) ? *phoenix_ : *postgres_);
    }
    EXPECT_THAT(rowsOf(*phoenix_, "CHECK DATABASE"), testing::IsEmpty());
  }

  // A database in a bucket moves to another machine each time.
  void open() {
    phoenix_.reset();
    postgres_.reset();
    std::string url = "bennu:" + location_ + ";AutoCommit=true;ChunkRows=8;Durability=process";
    if (location_.starts_with("s3:"))
      url += ";LocalFolder=" + (machines_.path() / std::to_string(++openings_)).string();
    script_ += "-- opened\n";
    phoenix_ = DriverManager::getConnection(url);
    postgres_ = DriverManager::getConnection(url + ";Dialect=postgres");
  }

  // A foreign key cannot refer to a table that has a TTL.
  void createTables() {
    const std::string item =
        "CREATE TABLE item (id INTEGER PRIMARY KEY, shop INTEGER REFERENCES shop ON DELETE SET "
        "NULL, "
        "code INTEGER UNIQUE, stock INTEGER CHECK (stock >= 0), body VARCHAR, tags INTEGER[])";
    onBoth(*phoenix_, "CREATE TABLE shop (id INTEGER PRIMARY KEY)");
    plain_.execute(item);
    onSubject(fmt::format(
        "{} PARTITION BY {}RANGE (id) (PARTITION 0 <= VALUES < 30, PARTITION 30 <= VALUES < 60, "
        "PARTITION 60 <= VALUES < 90) {}",
        item, oneOf({"", "HASH PARTITIONS 3, "}),
        hasTtl_ ? fmt::format("TTL = 'stock = {}'", expiredStock) : ""));
    onBoth(*postgres_,
           fmt::format("CREATE TABLE part (id INTEGER PRIMARY KEY, item INTEGER {})",
                       hasTtl_ ? "" : "REFERENCES item ON DELETE CASCADE ON UPDATE CASCADE"));
    onBoth(*postgres_, "INSERT INTO shop VALUES (0), (1), (2), (3)");
    onSubject("CREATE FULLTEXT INDEX words ON item (body)");
    onSubject("CREATE INVERTED INDEX by_tag ON item (tags)");
    onSubject("CREATE INDEX by_stock ON item (stock) INCLUDE (body)");
    onSubject("CREATE PIPELINE p FROM KAFKA (" + kafka_.options() + ") INTO item");
  }

  void onSubject(const std::string& sql) {
    script_ += sql + ";\n";
    phoenix_->execute(sql);
  }

  // Returns whether the statement succeeded, which it must do in both databases or in neither.
  bool onBoth(Connection& subject, const std::string& sql) {
    script_ += sql + ";\n";
    const auto error = SQL_ERROR_OF(subject.execute(sql));
    const auto expected = SQL_ERROR_OF(plain_.execute(sql));
    EXPECT_EQ(error ? error->getErrorCode() : 0, expected ? expected->getErrorCode() : 0)
        << sql << '\n'
        << (error ? error->what() : "") << (expected ? expected->what() : "");
    if (hasTtl_ && sql.starts_with("UPDATE item"))
      plain_.execute(fmt::format("DELETE FROM item WHERE stock = {}", expiredStock));
    return !error;
  }

  std::string word() {
    return oneOf({"red", "red", "shoe", "Shoes", "hat", "café", "包裹", "old"});
  }
  std::string words() { return fmt::format("{} {} {}", word(), word(), word()); }
  std::string search() {
    return oneOf(
        {word(), word() + " -" + word(), '"' + word() + ' ' + word() + '"', "sho* OR cafe"});
  }

  // Some rows break a constraint.
  std::string itemRow() {
    return fmt::format("({}, {}, {}, {}, '{}', ARRAY[{}, {}])", below(itemIds),
                       oneIn(25) ? 7 : below(4), oneIn(3) ? "NULL" : std::to_string(below(300)),
                       below(40) - 1, words(), below(3), below(20));
  }

  std::string condition() {
    const int id = below(itemIds);
    return oneOf({fmt::format("id = {}", id), fmt::format("id BETWEEN {} AND {}", id, id + 6),
                  fmt::format("MATCH(body, '{}') AND id % 3 = {}", search(), below(3)),
                  fmt::format("{} = ANY(tags)", below(20)), fmt::format("stock = {}", below(40))});
  }

  std::string write() {
    switch (below(16)) {
      case 0: return "DELETE FROM item WHERE " + condition();
      case 1: return fmt::format("UPDATE item SET stock = {} WHERE {}", expiredStock, condition());
      case 2: return fmt::format("UPDATE item SET body = '{}' WHERE {}", words(), condition());
      case 3: return "UPDATE item SET stock = stock - 5 WHERE " + condition();
      case 4:
        return fmt::format("UPDATE item SET id = {} WHERE id = {}", below(itemIds), below(itemIds));
      case 5:
        return fmt::format("UPSERT INTO item (id, body) VALUES ({}, '{}')", below(itemIds),
                           words());
      case 6: return fmt::format("DELETE FROM shop WHERE id = {}", below(12));
      case 7: return "INSERT INTO shop VALUES (0), (1), (2), (3) ON CONFLICT DO NOTHING";
      case 8: return fmt::format("UPSERT INTO part VALUES ({}, {})", below(40), below(itemIds));
      case 9: return "INSERT INTO item VALUES " + itemRow() + " ON CONFLICT DO NOTHING";
      case 10:
        return "INSERT INTO item VALUES " + itemRow() +
               " ON CONFLICT (id) DO UPDATE SET body = EXCLUDED.body, code = EXCLUDED.code";
      case 11: return "INSERT INTO item VALUES " + itemRow();
      default: return fmt::format("UPSERT INTO item VALUES {}, {}", itemRow(), itemRow());
    }
  }

  // An error aborts a transaction in PostgreSQL's dialect, so a savepoint comes before each write.
  void runTransaction() {
    Connection& subject = oneIn(2) ? *phoenix_ : *postgres_;
    script_ += &subject == &*phoenix_ ? "-- phoenix\n" : "-- postgres\n";
    onBoth(subject, "BEGIN");
    onBoth(subject, "SAVEPOINT early");
    for (int count = 1 + below(10); count > 0 && !testing::Test::HasFailure(); --count) {
      onBoth(subject, "SAVEPOINT latest");
      if (!onBoth(subject, write())) onBoth(subject, "ROLLBACK TO latest");
      if (oneIn(15)) onBoth(subject, "ROLLBACK TO early");
      if (oneIn(3)) compare(subject);
    }
    onBoth(subject, oneIn(6) ? "ROLLBACK" : "COMMIT");
  }

  // The constraints apply to a batch of messages as a whole. So the messages have different keys,
  // and only the last one can have a code that is in use.
  void sendMessages() {
    for (int count = 1 + below(6); count > 0; --count) {
      const int id = 6 * below(itemIds / 6) + count - 1;
      const int code = count == 1 ? below(300) : 1000 + messages_;
      const int shop = below(5);
      const std::string body = words();
      const std::string message = fmt::format(
          R"({{"id": {}, "code": {}, "shop": {}, "body": "{}"}})", id, code, shop, body);
      script_ += "-- message " + message + '\n';
      kafka_.send(message);
      ++messages_;
      if (SQL_ERROR_OF(plain_.execute("UPSERT INTO item (id, code, shop, body) VALUES (?, ?, ?, ?)",
                                      id, code, shop, body)))
        ++badMessages_;
    }
    kafka_.flush();
    ASSERT_TRUE(eventually([&] {
      return rowsOf(*phoenix_, "SELECT messages FROM SYSTEM.PIPELINES") ==
             Lines{std::to_string(messages_)};
    })) << rowsOf(*phoenix_, "SELECT * FROM SYSTEM.PIPELINES").at(0);
    EXPECT_EQ(rowsOf(*phoenix_, "SELECT COUNT(*) FROM SYSTEM.PIPELINE_ERRORS"),
              Lines{std::to_string(badMessages_)});
  }

  void moveRange() {
    const int range = below(3);
    const bool restores = isArchived_.at(range);
    if (restores && oneIn(2)) return;
    isArchived_.at(range) = !restores;
    onSubject(fmt::format("ALTER TABLE item {} RANGE PARTITION {} <= VALUES < {}",
                          restores ? "RESTORE" : "ARCHIVE", 30 * range, 30 * range + 30));
  }

  void compare(Connection& subject) {
    const std::string searched = search();
    Lines queries{
        "SELECT id, shop, code, stock, body, tags[2] FROM item ORDER BY id",
        "SELECT * FROM part ORDER BY id",
        "SELECT id, stock FROM item WHERE " + condition() + " ORDER BY id DESC",
        "SELECT COUNT(*), SUM(stock), MAX(code) FROM item",
        fmt::format(
            "SELECT /*+ INDEX(item words) */ id FROM item WHERE MATCH(body, '{}') ORDER BY id",
            searched)};
    // An expired row counts in a score until it is removed.
    if (!hasTtl_)
      queries.push_back(
          fmt::format("SELECT id FROM item WHERE MATCH(body, '{0}') ORDER BY BM25(body, '{0}') "
                      "DESC, id LIMIT 5",
                      searched));
    for (const std::string& query : queries)
      EXPECT_EQ(rowsOf(subject, query), rowsOf(plain_, query)) << query;
  }

  std::mt19937_64 random_;
  std::string location_;
  bool hasTtl_;
  KafkaCluster kafka_;
  TemporaryDirectory machines_;
  int openings_ = 0;
  std::optional<Connection> phoenix_;
  std::optional<Connection> postgres_;
  Connection plain_ = DriverManager::getConnection("bennu::memory:;AutoCommit=true");
  std::array<bool, 3> isArchived_{};
  int messages_ = 0;
  int badMessages_ = 0;
  std::string script_;
};

TEST(RandomFeatures, AgreeWithAPlainDatabase) {
  enableKafka();
  forEachSeed(6, [](std::uint64_t seed) {
    const TemporaryDirectory directory;
    MixedTrial(seed, (directory.path() / "db").string()).run(100);
  });
}

TEST(RandomFeatures, AgreeWithAPlainDatabaseInABucket) {
  enableKafka();
  const StoreProxy proxy;
  proxy.use();
  forEachSeed(2, [](std::uint64_t seed) { MixedTrial(seed + 1'000'000, newBucketUrl()).run(100); });
}

}  // namespace
}  // namespace bennu::test
