#include "execution/scan/search_source.h"

#include <algorithm>
#include <optional>

#include "sql/physical/row_counts.h"
#include "sql/physical/search_builder.h"
#include "storage/codec/row_decoder.h"
#include "storage/search/ranking.h"

namespace bennu {
namespace {

// What one execution of a search looks for, and in what.
class OpenSearch {
 public:
  OpenSearch(const plan::Search& plan, ExecutionContext& context)
      : context_(context),
        store_(context.willRead(*plan.rows.table, plan.condition.index->layout)),
        builder_(plan, context.run) {}

  void open() {
    query_ = builder_.query();
    spans_ = builder_.spans();
    index_ = context_.view(store_);
  }
  void close() noexcept { index_ = {}; }

  [[nodiscard]] const TermQuery& query() const { return query_; }
  [[nodiscard]] std::optional<TermQuery> scoredQuery() { return builder_.scoredQuery(); }
  [[nodiscard]] SearchTarget target() const {
    return {index_, spans_, *context_.cancellation, &context_.memory};
  }

 private:
  ExecutionContext& context_;
  const ExecutionContext::ReadStore& store_;
  SearchBuilder builder_;
  TermQuery query_;
  std::vector<KeySpan> spans_;
  StoreView index_;
};

// Each morsel is one batch of keys. They are found one after another, and the steps above may share
// the rest of the work.
class SearchSource final : public Source {
 public:
  SearchSource(const plan::Search& plan, ExecutionContext& context)
      : plan_(plan), context_(context), open_(plan, context) {
    for (const ColumnSlot& column : plan.rows.columns) columns_.push_back(column.column);
  }

  void open() override {
    constexpr std::uint64_t usualFirstRows = 128;
    close();
    open_.open();
    const std::uint64_t goal = countsOf(plan_.rows.goal, context_.run).end();
    maxRows_ = std::clamp<std::uint64_t>(goal == UINT64_MAX ? usualFirstRows : goal, 1, batchRows);
    if (!plan_.corpus) return;
    std::optional<TermQuery> scored = open_.scoredQuery();
    hasScores_ = scored.has_value();
    scored_ = std::move(scored).value_or(TermQuery());
    bm25_.emplace(scored_, CorpusStatistics::decode(
                               evaluateOnce(plan_.corpus, context_.run).as<std::string_view>()));
    rankedAtOnce_ = std::min(goal, maxRankedAtOnce) + 1;
  }

  void close() noexcept override {
    search_.reset();
    bm25_.reset();
    ranked_.clear();
    nextRanked_ = 0;
    isRankingDone_ = false;
    open_.close();
  }

  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<KeyReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override {
    return !plan_.corpus && !plan_.rows.isSerial && !columns_.empty();
  }

 private:
  static constexpr std::uint64_t maxRankedAtOnce = 1 << 17;

  class KeyReader final : public Reader {
   public:
    explicit KeyReader(SearchSource& source)
        : source_(source),
          keys_(*source.plan_.rows.table, source.plan_.rows.layout(), source.columns_) {}

    bool takeMorsel() override {
      keys_.clear();
      scores_.reset();
      source_.context_.cancellation->check();
      if (source_.plan_.corpus) source_.readRanked(keys_, scores_);
      rows_ = source_.plan_.corpus ? keys_.size() : source_.readMatches(keys_);
      source_.maxRows_ = std::min(2 * source_.maxRows_, batchRows);
      return hasBatch_ = rows_ > 0;
    }

    const Batch* read() override {
      if (!std::exchange(hasBatch_, false)) return nullptr;
      keys_.decode(batch_);
      batch_.size = rows_;
      batch_.columns.resize(source_.columns_.size());
      if (source_.plan_.corpus) batch_.columns.push_back(scores_.view());
      return &batch_;
    }

    void stop() noexcept override { hasBatch_ = false; }

   private:
    SearchSource& source_;
    RowDecoder keys_;
    VectorBuffer scores_{DataType(TypeId::Double).physical()};
    std::size_t rows_ = 0;
    bool hasBatch_ = false;
    Batch batch_;
  };

  // Returns the number of rows. If no column is wanted, they are only counted.
  std::size_t readMatches(RowDecoder& keys) {
    if (!search_) search_.emplace(open_.target(), open_.query());
    std::size_t rows = 0;
    for (; rows < maxRows_ && !keys.isFull() && search_->next(); ++rows) {
      if (!columns_.empty()) keys.add(search_->key(), {});
    }
    return rows;
  }

  // The index is searched for as many rows as the LIMIT wants. If filters drop some, it is searched
  // again for several times as many.
  void readRanked(RowDecoder& keys, VectorBuffer& scores) {
    if (nextRanked_ == ranked_.size() && !isRankingDone_) {
      ranked_ = findBestRows(open_.target(), open_.query(), *bm25_, rankedAtOnce_,
                             ranked_.empty() ? nullptr : &ranked_.back());
      nextRanked_ = 0;
      isRankingDone_ = ranked_.size() < rankedAtOnce_;
      rankedAtOnce_ = std::min(16 * rankedAtOnce_, maxRankedAtOnce);
    }
    for (; nextRanked_ < ranked_.size() && keys.size() < maxRows_ && !keys.isFull();
         ++nextRanked_) {
      keys.add(ranked_[nextRanked_].key, {});
      scores.append(hasScores_ ? Value(ranked_[nextRanked_].score) : Value());
    }
  }

  const plan::Search& plan_;
  ExecutionContext& context_;
  OpenSearch open_;
  std::vector<ColumnId> columns_;
  std::size_t maxRows_ = 0;
  std::optional<TermSearch> search_;

  TermQuery scored_;
  bool hasScores_ = false;  // The scores of a NULL search are NULL.
  std::optional<Bm25> bm25_;
  std::vector<RankedRow> ranked_;
  std::size_t nextRanked_ = 0;
  std::uint64_t rankedAtOnce_ = 0;
  bool isRankingDone_ = false;
};

class CorpusOperator final : public Operator {
 public:
  CorpusOperator(const plan::Corpus& plan, ExecutionContext& context)
      : open_(plan.search, context) {}

  void open() override {
    open_.open();
    isDone_ = false;
  }

  const Batch* next() override {
    if (std::exchange(isDone_, true)) return nullptr;
    statistics_.reset();
    statistics_.append(Value(measureCorpus(open_.target(), open_.query()).encode()));
    batch_ = {{statistics_.view()}, 1};
    return &batch_;
  }

  void close() noexcept override { open_.close(); }

 private:
  OpenSearch open_;
  bool isDone_ = false;
  VectorBuffer statistics_{Physical::Bytes};
  Batch batch_;
};

}  // namespace

std::unique_ptr<Source> makeSearch(const plan::Search& search, ExecutionContext& context) {
  return std::make_unique<SearchSource>(search, context);
}

OperatorPtr makeCorpus(const plan::Corpus& corpus, ExecutionContext& context) {
  return std::make_unique<CorpusOperator>(corpus, context);
}

}  // namespace bennu
