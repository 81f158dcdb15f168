// A pipeline from a topic into a table. Each commit has the rows of some messages together with the
// offsets after them, so each message takes effect exactly once.
#include <algorithm>
#include <array>
#include <chrono>
#include <set>

#include "engine/pipelines/message_writer.h"
#include "engine/pipelines/pipeline_task.h"

namespace bennu {
namespace {

// Returns whether a message may be the cause of an error. Any other error would be the same for
// every message, or may pass.
bool mayBeFaultOfMessage(const SQLException& error) {
  using enum ErrorCode;
  constexpr auto codes = std::to_array(
      {IllegalData, DivisionByZero, TypeMismatch, ValueTooLarge, Arithmetic, ArgumentOutOfRange,
       SeveralRows, ConstraintViolated, DuplicateColumn, MalformedJson, ValueCountMismatch,
       LimitExceeded, FunctionFailed, GeneratedAlways, NotSupported});
  return std::ranges::any_of(codes, [&](ErrorCode code) { return hasCode(error, code); });
}

class TopicConsumer {
 public:
  explicit TopicConsumer(PipelineTask& task)
      : task_(task),

        memory_(task.engine().memory()),
        password_(kafka::readPassword(task.pipeline().topic)),
        consumer_(kafka::library().consume(task.pipeline().topic, password_, task.batchBytes())) {}

  void step() {
    constexpr std::chrono::milliseconds pollTime(100);
    followCatalog();
    if (Clock::now() >= nextListing_) listPartitions();
    // This stands for the consumer's own buffer, and for a batch.
    (void)memory_.tryResize(isIdle_ ? 0 : 3 * task_.batchBytes());
    const std::span<const kafka::Message> messages = consumer_->poll(task_.batchBytes(), pollTime);
    isIdle_ = messages.empty();
    if (!isIdle_) brokerError_.clear();
    store(messages);
    using enum PipelineStatus::State;
    task_.report({brokerError_.empty() ? Running : Waiting, lag(), brokerError_});
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Returns whether the catalog has changed.
  bool followCatalog() {
    const CatalogVersionPtr version = task_.engine().catalogManager().current();
    const TablePtr table = task_.tableIn(*version);
    if (writer_ && version->catalog.versionNumber() == catalogVersion_) return false;
    writer_.emplace(task_.session(), version->catalog, table, task_.pipeline());
    catalogVersion_ = version->catalog.versionNumber();
    return true;
  }

  // This also finds out whether the brokers are still there.
  void listPartitions() {
    try {
      startNewPartitions(consumer_->listPartitions());
      brokerError_.clear();
    } catch (const SQLException& error) {
      // A new password takes a new client, which the next attempt makes.
      if (!hasCode(error, ErrorCode::Io) ||
          kafka::readPassword(task_.pipeline().topic) != password_)
        throw;
      brokerError_ = error.getReason();
    }
    nextListing_ = Clock::now() + std::chrono::milliseconds(brokerError_.empty() ? 2000 : 500);
  }

  // Each first offset is stored, and a partition that is added later starts at zero. So whatever
  // retention removes from then on is noticed.
  void startNewPartitions(const std::vector<std::int32_t>& partitions) {
    PipelineProgress progress = task_.progress();
    const bool seeksFirst = progress.offsets.empty() || task_.skipsMissing();
    for (const std::int32_t partition : partitions) {
      task_.cancellation().check();
      std::int64_t& offset = progress.offsets[partition];
      if (!seeksFirst) continue;
      // An offset is beyond the end if the topic has been deleted and made again.
      const auto [first, end] = consumer_->findOffsets(partition);
      if (offset < first || offset > end) offset = first;
    }
    progress.skipsTaken = task_.pipeline().skipsAllowed;
    if (seeksFirst || progress.offsets != task_.progress().offsets) task_.commit(progress);
    for (const std::int32_t partition : partitions) {
      if (!started_.contains(partition))
        consumer_->start(partition, progress.offsets.at(partition));
      started_.insert(partition);
    }
  }

  // A bad message fails its whole transaction, and is found by trying fewer messages.
  void store(std::span<const kafka::Message> messages) {
    for (std::size_t count = messages.size(); !messages.empty();
         count = std::min(count, messages.size())) {
      const std::span<const kafka::Message> some = messages.first(count);
      try {
        commit(some);
        count *= 2;
      } catch (const SQLException& error) {
        if (followCatalog()) continue;
        if (!mayBeFaultOfMessage(error) && (!hasCode(error, ErrorCode::OutOfMemory) || count == 1))
          throw;
        if (count > 1) {
          count /= 2;
          continue;
        }
        commitAsBad(some.front(), error);
      }
      messages = messages.subspan(some.size());
    }
  }

  [[nodiscard]] PipelineProgress progressAfter(std::span<const kafka::Message> messages) const {
    PipelineProgress progress = task_.progress();
    for (const kafka::Message& message : messages) {
      std::int64_t& offset = progress.offsets[message.partition];
      offset = std::max(offset, message.offset + (message.isEnd ? 0 : 1));
      progress.messages += message.isEnd ? 0 : 1;
    }
    return progress;
  }

  void commit(std::span<const kafka::Message> messages) {
    PipelineProgress progress = progressAfter(messages);
    if (progress.offsets != task_.progress().offsets)
      task_.commit(std::move(progress), [&] { writer_->write(messages, task_.cancellation()); });
  }

  void commitAsBad(const kafka::Message& message, const SQLException& error) {
    PipelineProgress progress = progressAfter({&message, 1});
    ++progress.badMessages;
    Transaction& transaction = task_.session().transaction();
    const std::string cause(error.getReason());
    const BadMessage bad{message.partition,    message.offset, transaction.time(),
                         error.getErrorCode(), cause,          message.key,
                         message.value};
    task_.commit(std::move(progress),
                 [&] { transaction.putRecord(bad.recordKey(task_.pipeline().id), bad.encode()); });
  }

  [[nodiscard]] std::optional<std::int64_t> lag() const {
    if (started_.empty()) return std::nullopt;
    std::int64_t sum = 0;
    for (const std::int32_t partition : started_) {
      const std::optional<std::int64_t> end = consumer_->knownEnd(partition);
      if (!end) return std::nullopt;
      sum += std::max<std::int64_t>(*end - task_.progress().offsets.at(partition), 0);
    }
    return sum;
  }

  PipelineTask& task_;

  MemoryReservation memory_;
  std::string password_;
  std::unique_ptr<kafka::Consumer> consumer_;
  std::optional<MessageWriter> writer_;
  std::uint64_t catalogVersion_ = 0;
  std::set<std::int32_t> started_;
  Clock::time_point nextListing_;
  std::string brokerError_;
  bool isIdle_ = true;
};

}  // namespace

void consumeTopic(PipelineTask& task) {
  for (TopicConsumer consumer(task);;) consumer.step();
}

}  // namespace bennu
