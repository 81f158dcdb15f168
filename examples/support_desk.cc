// Tickets arrive from Kafka, are searched with counts for each facet, are summed in a report, and
// move to Parquet when they are old. One table does all of it, with no job beside it.
//
// The example brings its own broker, which is librdkafka's mock cluster.
#include <bennu/bennu.h>
#include <bennu/kafka.h>
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <chrono>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>

namespace {

// Stands for the service that sends tickets to the topic.
class TicketFeed {
 public:
  TicketFeed() {
    rd_kafka_conf_t* settings = rd_kafka_conf_new();
    rd_kafka_conf_set(settings, "test.mock.num.brokers", "1", nullptr, 0);
    rd_kafka_conf_set_log_cb(settings, nullptr);
    producer_.reset(rd_kafka_new(RD_KAFKA_PRODUCER, settings, nullptr, 0));
    topic_.reset(rd_kafka_topic_new(producer_.get(), "tickets", nullptr));
  }

  [[nodiscard]] std::string brokers() const {
    return rd_kafka_mock_cluster_bootstraps(rd_kafka_handle_mock_cluster(producer_.get()));
  }

  void send(int id, int daysAgo, const std::string& shop, const std::string& body) const {
    const auto opened = std::chrono::system_clock::now() - std::chrono::days(daysAgo);
    std::string json = R"({"id": )" + std::to_string(id) + R"(, "opened": )" +
                       std::to_string(std::chrono::system_clock::to_time_t(opened)) +
                       R"(, "shop": ")" + shop + R"(", "body": ")" + body + R"("})";
    rd_kafka_produce(topic_.get(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, json.data(),
                     json.size(), nullptr, 0, nullptr);
    rd_kafka_flush(producer_.get(), 10'000);
  }

 private:
  std::unique_ptr<rd_kafka_t, decltype(&rd_kafka_destroy)> producer_{nullptr, rd_kafka_destroy};
  std::unique_ptr<rd_kafka_topic_t, decltype(&rd_kafka_topic_destroy)> topic_{
      nullptr, rd_kafka_topic_destroy};
};

std::string textOf(bennu::ResultSet rows) {
  std::string text;
  while (rows.next()) {
    for (int column = 1; column <= rows.getMetaData().getColumnCount(); ++column)
      text.append(rows.getString(column)).append(" ");
    text.back() = '\n';
  }
  return text;
}

void waitUntilShown(bennu::Connection& conn, const std::string& query, const std::string& wanted) {
  for (int tries = 0;
       textOf(conn.createStatement().executeQuery(query)).find(wanted) == std::string::npos;
       ++tries) {
    if (tries == 600) throw std::runtime_error("This never gave its answer: " + query);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

std::string show(bennu::Connection& conn, const std::string& title, const std::string& query) {
  std::string text = textOf(conn.createStatement().executeQuery(query));
  std::cout << title << ":\n" << text << '\n';
  return text;
}

}  // namespace

int main() try {
  bennu::enableKafka();
  const TicketFeed feed;
  feed.send(1, 200, "Oslo", "The parcel arrived damaged, so please refund it");
  feed.send(2, 3, "Oslo", "Refunded twice? Two refunds are on my card");
  feed.send(3, 2, "Lima", "Where is my parcel?");
  feed.send(4, 1, "Lima", "The courier was kind");
  feed.send(5, 0, "Lima", "Wrong size");

  bennu::Connection conn = bennu::DriverManager::getConnection("bennu::memory:;AutoCommit=true");
  conn.execute(
      R"(CREATE TABLE ticket (id BIGINT, opened DATE, shop VARCHAR, body VARCHAR, PRIMARY KEY (id, opened))
                  PARTITION BY RANGE (opened)
                  PARTITION_INTERVAL = 'MONTH', ARCHIVE_AFTER = '3 MONTHS', DROP_AFTER = '2 YEARS')");
  conn.execute("CREATE FULLTEXT INDEX ticket_words ON ticket (body) ANALYZER = 'english'");
  conn.execute("CREATE PIPELINE tickets FROM KAFKA (BROKERS '" + feed.brokers() +
               "', TOPIC 'tickets', FORMAT JSON) INTO ticket");
  waitUntilShown(conn, "SELECT messages FROM SYSTEM.PIPELINES", "5");
  waitUntilShown(conn, "SHOW PARTITIONS ticket", "ARCHIVED");

  // The first ticket is in Parquet by now, and every query still finds it.
  const std::string best = show(conn, "The best matches", R"(
      SELECT id, SNIPPET(body, 'refund', 'english', 4) FROM ticket WHERE MATCH(body, 'refund', 'english')
      ORDER BY BM25(body, 'refund', 'english') DESC LIMIT 10)");
  const std::string facets = show(conn, "Matches in each shop", R"(
      SELECT shop, COUNT(*) FROM ticket WHERE MATCH(body, 'refund OR parcel', 'english')
      GROUP BY shop ORDER BY shop)");
  show(conn, "Tickets in each month",
       "SELECT TO_CHAR(opened, 'yyyy-MM'), COUNT(*) FROM ticket GROUP BY 1 ORDER BY 1");
  return best.starts_with("2 <b>Refunded</b>") && facets == "Lima 1\nOslo 2\n" ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
