#include "device_tracks/track_table.h"

#include <bennu/bennu.h>

#include <algorithm>
#include <optional>

#include "peers/sqlite.h"

namespace bench::device_tracks {
namespace {

constexpr std::string_view daySql =
    "SELECT time, latitude, longitude FROM track WHERE device = ? AND time >= ? AND time < ?";
constexpr std::string_view totalsSql = "COUNT(*), SUM(latitude), SUM(longitude) FROM track";

bennu::Date dateOf(std::int64_t millis) { return bennu::Date(std::chrono::milliseconds(millis)); }

class BennuTracks final : public TrackTable {
 public:
  explicit BennuTracks(const std::filesystem::path& directory)
      : connection_(bennu::DriverManager::getConnection("bennu:" + directory.string(),
                                                        {{"Durability", "process"}})),
        upsert_(connection_.prepareStatement("UPSERT INTO track VALUES (?, ?, ?, ?, ?, ?)")),
        day_(connection_.prepareStatement(daySql)) {}

  void create() override {
    connection_.execute(
        "CREATE TABLE track (id BIGINT PRIMARY KEY, device VARCHAR, time DATE, latitude INTEGER, "
        "longitude INTEGER, speed SMALLINT) SALT_BUCKETS = 4");
  }
  void addIndex(int number) override {
    connection_.execute(number == 1 ? "CREATE INDEX by_device ON track (device, time) INCLUDE "
                                      "(latitude, longitude) SALT_BUCKETS = 0"
                                    : "CREATE INDEX by_time ON track (time)");
  }
  void finishLoading() override { connection_.execute("UPDATE STATISTICS track"); }

  void commit(std::span<const Position> positions) override {
    for (const Position& position : positions) {
      upsert_.setLong(1, position.id);
      upsert_.setString(2, position.device);
      upsert_.setDate(3, dateOf(position.time));
      upsert_.setLong(4, position.latitude);
      upsert_.setLong(5, position.longitude);
      upsert_.setLong(6, position.speed);
      upsert_.executeUpdate();
    }
    connection_.commit();
  }

  std::int64_t readDay(const DeviceDay& day) override {
    day_.setString(1, day.device);
    day_.setDate(2, dateOf(day.start));
    day_.setDate(3, dateOf(day.end));
    std::int64_t sum = 0;
    for (bennu::ResultSet rows = day_.executeQuery(); rows.next();) {
      sum += rows.getDate(1).time_since_epoch().count() + rows.getLong(2) + rows.getLong(3);
    }
    return sum;
  }

  Answer totals(bool throughIndex) override {
    const std::string hint = throughIndex ? "INDEX(track by_device)" : "NO_INDEX";
    // The WHERE clause makes the scan fill the cache, as SQLite's scan does.
    const std::string where =
        throughIndex ? " WHERE device >= ''" : " WHERE id > -9223372036854775808";
    const auto [count, latitudes, longitudes] =
        *connection_
             .query<std::string, std::string, std::string>("SELECT /*+ NO_COLUMNAR " + hint +
                                                           " */ " + std::string(totalsSql) + where)
             .begin();
    return {{count, latitudes, longitudes}};
  }

 private:
  bennu::Connection connection_;
  bennu::PreparedStatement upsert_;
  bennu::PreparedStatement day_;
};

class SqliteTracks final : public TrackTable {
 public:
  explicit SqliteTracks(const std::filesystem::path& directory) : database_(directory) {}

  void create() override {
    database_.run(
        "CREATE TABLE track (id INTEGER PRIMARY KEY, device TEXT, time INTEGER, latitude INTEGER, "
        "longitude INTEGER, speed INTEGER) WITHOUT ROWID");
  }
  void addIndex(int number) override {
    database_.run(number == 1
                      ? "CREATE INDEX by_device ON track (device, time, latitude, longitude)"
                      : "CREATE INDEX by_time ON track (time)");
  }
  void finishLoading() override { database_.run("PRAGMA wal_checkpoint(TRUNCATE)"); }

  void commit(std::span<const Position> positions) override {
    if (!upsert_)
      upsert_ = database_.prepare("INSERT OR REPLACE INTO track VALUES (?, ?, ?, ?, ?, ?)");
    database_.run("BEGIN");
    for (const Position& position : positions) {
      upsert_->bind(1, position.id);
      upsert_->bind(2, position.device);
      upsert_->bind(3, position.time);
      upsert_->bind(4, position.latitude);
      upsert_->bind(5, position.longitude);
      upsert_->bind(6, position.speed);
      upsert_->step();
    }
    database_.run("COMMIT");
  }

  std::int64_t readDay(const DeviceDay& day) override {
    if (!day_) day_ = database_.prepare(daySql);
    day_->bind(1, day.device);
    day_->bind(2, day.start);
    day_->bind(3, day.end);
    std::int64_t sum = 0;
    while (day_->step()) sum += day_->getLong(1) + day_->getLong(2) + day_->getLong(3);
    return sum;
  }

  Answer totals(bool throughIndex) override {
    return database_.run("SELECT " + std::string(totalsSql) +
                         (throughIndex ? " INDEXED BY by_device" : " NOT INDEXED"));
  }

 private:
  Sqlite database_;
  std::optional<SqliteStatement> upsert_;
  std::optional<SqliteStatement> day_;
};

}  // namespace

void TrackTable::upsert(std::span<const Position> positions) {
  for (std::size_t first = 0; first < positions.size(); first += rowsPerCommit) {
    commit(positions.subspan(first, std::min(rowsPerCommit, positions.size() - first)));
  }
}

std::unique_ptr<TrackTable> openBennu(const std::filesystem::path& directory) {
  return std::make_unique<BennuTracks>(directory);
}

std::unique_ptr<TrackTable> openSqlite(const std::filesystem::path& directory) {
  return std::make_unique<SqliteTracks>(directory);
}

}  // namespace bench::device_tracks
