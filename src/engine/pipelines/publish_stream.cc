// A pipeline from a change stream into a topic. A position is committed once the brokers have every
// change up to it, so after a crash some changes may be sent again.
#include <absl/cleanup/cleanup.h>

#include <chrono>
#include <thread>

#include "base/types/json_text.h"
#include "base/types/postgres_json.h"
#include "engine/pipelines/kafka_library.h"
#include "engine/pipelines/pipeline_task.h"
#include "engine/pipelines/repeated_statement.h"
#include "sql/parser/parser.h"
#include "sql/parser/sql_names.h"
#include "storage/table/expired_changes.h"

namespace bennu {
namespace {

class StreamPublisher {
 public:
  explicit StreamPublisher(PipelineTask& task)
      : task_(task),
        password_(kafka::readPassword(task.pipeline().topic)),
        producer_(kafka::library().produce(task.pipeline().topic, password_)) {}

  void step() {
    version_ = task_.engine().catalogManager().current();
    const absl::Cleanup releaseVersion = [&] { version_ = nullptr; };
    stream_ = task_.tableIn(*version_);
    const std::int64_t last = lastPosition();
    if (task_.progress().offsets.empty() || task_.skipsMissing()) startAtOldest(last);
    const std::vector<Change> changes =
        last == caughtUpTo_ ? std::vector<Change>() : readChanges(position());
    if (last != caughtUpTo_)
      ExpiredChanges(task_.engine().catalogManager().storage(), *version_, *stream_)
          .requireNoneAfter(position(), "", task_.session().transaction().time());
    if (!changes.empty()) return deliver(changes, last);
    caughtUpTo_ = last;
    task_.report({PipelineStatus::State::Running, 0});
    std::this_thread::sleep_for(pause);
  }

 private:
  static constexpr std::chrono::milliseconds pause{50};

  struct Change {
    std::int64_t position = 0;
    std::string key;
    std::string value;
  };

  [[nodiscard]] std::int64_t position() const { return task_.progress().offsets.at(0); }

  // Every change up to the result is visible.
  [[nodiscard]] std::int64_t lastPosition() const {
    TableState& state = version_->state(*stream_);
    const std::scoped_lock lock(state.positionMutex);
    return state.lastPosition.value();
  }

  void startAtOldest(std::int64_t last) {
    const std::vector<Change> oldest = readChanges(0);
    PipelineProgress progress = task_.progress();
    progress.offsets[0] =
        std::max(progress.offsets[0], oldest.empty() ? last : oldest.front().position - 1);
    progress.skipsTaken = task_.pipeline().skipsAllowed;
    task_.commit(std::move(progress));
  }

  [[nodiscard]] std::vector<Change> readChanges(std::int64_t after) const {
    const std::string sql =
        fmt::format("SELECT * FROM {} WHERE CDC_POSITION > {} ORDER BY CDC_POSITION LIMIT 16384",
                    sqlName(stream_->name), after);
    RepeatedStatement query(
        task_.session(), stream_,
        std::get<ast::DataStatement>(parseStatement(sql, Dialect::Phoenix).node));
    Result& rows = query.query({}, task_.cancellation());
    std::vector<Change> changes;
    std::size_t bytes = 0;
    while (const Batch* batch = bytes < task_.batchBytes() ? rows.next() : nullptr) {
      for (std::size_t row = 0; row < batch->size; ++row)
        bytes += changes.emplace_back(changeOf(rows.columns(), *batch, row)).value.size();
    }
    return changes;
  }

  // The columns are those of the key, and then the JSON and the position.
  [[nodiscard]] static Change changeOf(std::span<const ResultColumn> columns, const Batch& batch,
                                       std::size_t row) {
    const std::size_t keyColumns = columns.size() - 2;
    Change change{batch.columns.back().at<std::int64_t>(row)};
    for (std::size_t i = 0; i < keyColumns; ++i)
      change.key +=
          fmt::format("{}{}:{}", i == 0 ? "" : ",", json::quote(columns[i].name),
                      postgres::jsonOf(batch.columns[i].valueAt(row), columns[i].type, {}));
    change.key = '{' + change.key + '}';
    change.value = fmt::format(R"({{"position":{},"key":{},{})", change.position, change.key,
                               batch.columns[keyColumns].at<std::string_view>(row).substr(1));
    return change;
  }

  void deliver(const std::vector<Change>& changes, std::int64_t last) {
    // A change must not be seen outside if a crash could still undo it.
    Engine& engine = task_.engine();
    engine.catalogManager().storage().syncLog();
    if (engine.volume()) engine.storage().awaitDurability(Durability::Remote);

    for (const Change& change : changes) producer_->send(change.key, change.value);
    while (!producer_->flush(4 * pause)) {
      // An old version would keep the stores of dropped tables for as long as the brokers are down.
      version_ = engine.catalogManager().current();
      stream_ = task_.tableIn(*version_);
      const std::string error = producer_->lastError();
      if (error.empty()) continue;
      // A new password takes a new client, which the next attempt makes.
      if (kafka::readPassword(task_.pipeline().topic) != password_)
        fail(ErrorCode::Io, "{}", error);
      task_.report({PipelineStatus::State::Waiting, lastPosition() - position(), error});
    }
    PipelineProgress progress = task_.progress();
    progress.offsets[0] = changes.back().position;
    progress.messages += changes.size();
    task_.commit(std::move(progress));
    task_.report({PipelineStatus::State::Running, std::max<std::int64_t>(last - position(), 0)});
  }

  PipelineTask& task_;
  std::string password_;
  std::unique_ptr<kafka::Producer> producer_;
  CatalogVersionPtr version_;
  TablePtr stream_;
  std::optional<std::int64_t> caughtUpTo_;
};

}  // namespace

void publishStream(PipelineTask& task) {
  for (StreamPublisher publisher(task);;) publisher.step();
}

}  // namespace bennu
