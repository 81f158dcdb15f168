#include "storage/index/posting_load.h"

#include <atomic>
#include <utility>

#include "storage/codec/posting_block.h"
#include "storage/index/documents.h"

namespace bennu {
namespace {

// Joins the small blocks and the changes of each term into full blocks.
class BlockPacker {
 public:
  explicit BlockPacker(StoreLoader::Writer& out) : out_(out) {}

  void add(std::string_view key, std::string_view value) {
    const auto [kind, term, rowKey] = postings::parseKey(key);
    if (term != term_) {
      flush();
      term_ = term;
    }
    if (kind == postings::Kind::Change) return add(postings::decodeChange(rowKey, value));
    block_.load(value);
    if (block_.size() < PostingBlockBuilder::usualPostings) {
      for (std::size_t i = 0; i < block_.size(); ++i) add(block_.posting(i));
      return;
    }
    flush();
    if (term_.empty()) count(block_.size(), block_.words());
    out_.add(key, value);
  }

  PostingTotals finish() {
    flush();
    return totals_;
  }

 private:
  void add(const Posting& posting) {
    if (posting.frequency == 0) return;
    if (term_.empty()) count(1, posting.length);
    builder_.add(posting);
    if (builder_.isFull()) flush();
  }

  void count(std::uint64_t rows, std::uint64_t words) {
    totals_.rows += rows;
    totals_.words += words;
  }

  void flush() {
    if (builder_.size() > 0)
      out_.add(postings::keyOf(postings::Kind::Block, term_, builder_.lastKey()),
               builder_.finish());
  }

  StoreLoader::Writer& out_;
  std::string term_;
  PostingBlock block_;
  PostingBlockBuilder builder_;
  PostingTotals totals_;
};

}  // namespace

void PostingBuffer::add(std::string_view rowKey, std::string_view document) {
  if (document.empty()) return;
  DocumentReader reader(rowKey, document);
  while (reader.next()) {
    const auto [found, isNew] = lists_.try_emplace(reader.term());
    List& list = found->second;
    bytes_ -= list.bytes.capacity();
    appendVarint(list.bytes, rows_.size() - std::exchange(list.lastRow, rows_.size()));
    appendVarint(list.bytes, reader.posting().frequency);
    appendSized(list.bytes, reader.posting().positions);
    bytes_ +=
        list.bytes.capacity() + (isNew ? 2 * sizeof(Lists::value_type) + reader.term().size() : 0);
  }
  rows_.push_back({keys_.copy(rowKey), reader.posting().length});
  bytes_ += 2 * sizeof(Row) + rowKey.size();
  if (bytes_ > maxBytes_ || !memory_.tryResize(bytes_)) flush();
}

void PostingBuffer::flush() {
  PostingBlockBuilder builder;
  for (const auto& [term, list] : lists_) {
    std::size_t row = 0;
    for (std::string_view rest = list.bytes; !rest.empty();) {
      row += takeVarint(rest);
      builder.add(
          {rows_[row].key, rows_[row].length, takeVarint<std::uint32_t>(rest), takeSized(rest)});
      if (builder.isFull() || rest.empty())
        out_.add(postings::keyOf(postings::Kind::Block, term, rows_[row].key), builder.finish());
    }
  }
  lists_.clear();
  rows_.clear();
  keys_.clear();
  bytes_ = 0;
  memory_.release();
}

void loadPostings(StoreLoader& loader, Store& store, ExternalSort& sorted, WorkerPool& pool) {
  // ZSTD would save only a tenth of the space, and each first read of a block would have to undo
  // it.
  if (!store.keySpace().isShared()) store.keySpace().family().compressLevelsAlike();
  const std::vector<ExternalSort::Part> parts = sorted.finish(StoreLoader::maxParts(pool));
  std::atomic<std::uint64_t> rows = 0;
  std::atomic<std::uint64_t> words = 0;
  pool.forEach(parts.size(), [&](std::size_t part) {
    StoreLoader::Writer writer(loader, store);
    BlockPacker packer(writer);
    for (ExternalSort::Reader reader(sorted, parts[part]); reader.next();)
      packer.add(reader.key(), reader.value());
    const PostingTotals totals = packer.finish();
    writer.finish();
    rows += totals.rows;
    words += totals.words;
  });
  if (rows == 0) return;
  StoreLoader::Writer writer(loader, store);
  writer.add(postings::keyOfTotals(), PostingTotals{rows, words}.encode());
  writer.finish();
}

}  // namespace bennu
