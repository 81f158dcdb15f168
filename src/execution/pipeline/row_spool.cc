#include "execution/pipeline/row_spool.h"

#include <cstring>

#include "base/common/bytes.h"
#include "base/types/batch_bytes.h"
#include "execution/pipeline/profiling.h"

namespace bennu {
namespace {

// A block on disk is small, because many spools are open at once.
constexpr std::size_t bytesInMemoryBlock = std::size_t{1} << 20;
constexpr std::size_t bytesInDiskBlock = std::size_t{32} << 10;
constexpr std::size_t rowsAtOnce = 256;

// Serialises a block. The bytes never outlive the process, so values are copied in their in-memory
// representation.
std::string encode(const RowBuffer& rows) {
  std::string bytes;
  appendVarint(bytes, rows.size());
  for (std::size_t i = 0; i < rows.columnCount(); ++i) {
    const Vector column = rows.column(i).view();
    appendSized(bytes,
                {reinterpret_cast<const char*>(column.nulls), column.nulls ? rows.size() : 0});
    if (column.physical != Physical::Bytes) {
      bytes.append(column.data<char>(), rows.size() * sizeOfValue(column.physical));
      continue;
    }
    for (const std::string_view value : std::span(column.data<std::string_view>(), rows.size()))
      appendSized(bytes, value);
  }
  return bytes;
}

void decode(std::string_view bytes, RowBuffer& rows) {
  rows.reset(takeVarint(bytes));
  for (std::size_t i = 0; i < rows.columnCount(); ++i) {
    VectorBuffer& column = rows.column(i);
    if (const std::string_view nulls = takeSized(bytes); !nulls.empty())
      std::memcpy(column.nullFlags(), nulls.data(), rows.size());
    if (column.physical() != Physical::Bytes) {
      takeBytes(bytes, rows.size() * sizeOfValue(column.physical()))
          .copy(column.data<char>(), std::string_view::npos);
      continue;
    }
    for (std::string_view& value : std::span(column.data<std::string_view>(), rows.size()))
      value = takeSized(bytes);
  }
}

}  // namespace

std::uint64_t SpillArea::append(std::string_view bytes) {
  if (NodeProfile* profile = ProfileTimer::current()) profile->spilledBytes += bytes.size();
  const std::scoped_lock lock(mutex_);
  if (!file_) file_.emplace(directory_);
  return file_->append(bytes);
}

RowSpool::RowSpool(std::vector<DataType> types, ExecutionContext& context,
                   std::shared_ptr<SpillArea> area)
    : types_(std::move(types)),
      context_(context),
      area_(std::move(area)),
      open_(types_),
      memory_(context.memory) {}

void RowSpool::append(std::span<const Vector> columns, std::span<const RowIndex> rows) {
  while (!rows.empty()) {
    const std::size_t room = std::min(batchRows - open_.size(), area_ ? rowsAtOnce : batchRows);
    const std::size_t count =
        countRowsWithin(columns.first(types_.size()), rows.first(std::min(rows.size(), room)),
                        area_ ? bytesInDiskBlock : bytesInMemoryBlock);
    open_.append(columns, rows.first(count));
    rows = rows.subspan(count);
    if (open_.size() == batchRows ||
        open_.bytesUsed() >= (area_ ? bytesInDiskBlock : bytesInMemoryBlock))
      finish();
  }
}

void RowSpool::finish() {
  if (open_.size() == 0) return;
  context_.cancellation->check();
  const std::size_t bytes = bytesHeld_ + open_.bytesHeld();
  if (!area_ && !memory_.shouldSpill(bytes) && memory_.tryResize(bytes)) {
    bytesHeld_ = bytes;
    blocks_.push_back({.size = open_.size(), .rows = std::exchange(open_, RowBuffer(types_))});
    return;
  }

  if (!area_) area_ = std::make_shared<SpillArea>(context_);
  const std::string encoded = encode(open_);
  blocks_.push_back(
      {.size = open_.size(), .offset = area_->append(encoded), .bytes = encoded.size()});
  open_.release();
}

const Batch& RowSpool::Cursor::read(const RowSpool& spool, std::size_t block) {
  spool.context_.cancellation->check();
  const Block& wanted = spool.blocks_[block];
  if (wanted.bytes == 0) {
    wanted.rows.view(batch_);
    return batch_;
  }
  spool.area_->read(wanted.offset, wanted.bytes, bytes_);
  rows_ = RowBuffer(spool.types_);
  decode(bytes_, rows_);
  rows_.view(batch_);
  return batch_;
}

}  // namespace bennu
