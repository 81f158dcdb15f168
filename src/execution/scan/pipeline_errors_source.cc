// Scans SYSTEM.PIPELINE_ERRORS, a batch at a time.
#include "base/common/text.h"
#include "execution/scan/scan_source.h"
#include "storage/catalog/pipeline_records.h"
#include "storage/kv/cursor.h"

namespace bennu {
namespace {

class PipelineErrorsScan final : public Operator {
 public:
  PipelineErrorsScan(const Table& table, const ExecutionContext& context) : context_(context) {
    for (const Column& column : table.columns) columns_.push_back({column.name, column.type});
  }

  void open() override {
    close();
    version_ = context_.point.version;
    if (context_.seesPipelines) pipelines_ = listPipelines(version_->catalog);
    cursor_.emplace(context_.transaction.catalogManager().sourceOf(*version_).storage().metadata(),
                    nullptr, Direction::Forward, /*fillsCache=*/false);
  }

  const Batch* next() override {
    NamedRows rows(columns_);
    for (std::size_t count = 0, bytes = 0; count < batchRows && bytes < batchBytes && step();
         ++count) {
      add(rows, *pipelines_.back().definition,
          BadMessage::decode(cursor_->key(), cursor_->value()));
      bytes += cursor_->value().size();
    }
    rows_ = rows.finish();
    if (rows_.size() == 0) return nullptr;
    rows_.view(batch_);
    return &batch_;
  }

  void close() noexcept override {
    cursor_.reset();
    pipelines_.clear();
    isInPipeline_ = false;
    version_ = nullptr;
  }

 private:
  // Moves to the next record, which belongs to the last of the pipelines that are left.
  bool step() {
    for (; !pipelines_.empty(); pipelines_.pop_back()) {
      isInPipeline_ = isInPipeline_
                          ? cursor_->step()
                          : cursor_->start(BadMessage::spanOf(pipelines_.back().definition->id));
      if (isInPipeline_) return true;
    }
    return false;
  }

  static void add(NamedRows& rows, const PipelineDefinition& pipeline, const BadMessage& bad) {
    const auto valueOf = [](std::optional<std::string_view> bytes) {
      return bytes ? Value(*bytes) : Value();
    };
    rows.add({{"PIPELINE_NAME", Value(pipeline.name)},
              {"KAFKA_PARTITION", cells::number(bad.partition)},
              {"KAFKA_OFFSET", Value(bad.offset)},
              {"TOPIC", Value(pipeline.topic.name)},
              {"ERROR_TIME", Value(bad.time)},
              {"ERROR_CODE", cells::number(bad.errorCode)},
              {"CAUSE", Value(bad.cause)},
              {"MESSAGE", bad.value && text::isValidUtf8(*bad.value) ? Value(*bad.value) : Value()},
              {"MESSAGE_BYTES", valueOf(bad.value)},
              {"KEY_BYTES", valueOf(bad.key)}});
  }

  const ExecutionContext& context_;
  std::vector<NamedRows::Column> columns_;
  CatalogVersionPtr version_;
  std::vector<ListedPipeline> pipelines_;
  std::optional<Cursor> cursor_;
  bool isInPipeline_ = false;
  RowBuffer rows_;
  Batch batch_;
};

}  // namespace

std::unique_ptr<Source> makePipelineErrorsSource(const plan::Scan& scan,
                                                 ExecutionContext& context) {
  return makeSerialSource(std::make_unique<PipelineErrorsScan>(*scan.table, context));
}

}  // namespace bennu
