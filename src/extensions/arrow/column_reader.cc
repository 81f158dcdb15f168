#include "extensions/arrow/column_reader.h"

#include <parquet/column_reader.h>
#include <parquet/statistics.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "extensions/arrow/value_conversion.h"

namespace bennu::files {
namespace {

[[noreturn]] void failTooFewValues() {
  throw parquet::ParquetException("a column has fewer values than its row group has rows");
}

// The base class of the readers below. `DType` is Parquet's tag for the stored type, and `Held` is
// the C++ type in which the engine holds the values.
template <typename DType, typename Held>
class TypedReader : public ColumnReader {
 public:
  TypedReader(std::unique_ptr<parquet::ParquetFileReader> file,
              std::shared_ptr<parquet::ColumnReader> column, const Leaf& leaf)
      : file_(std::move(file)),
        column_(std::static_pointer_cast<parquet::TypedColumnReader<DType>>(std::move(column))),
        convert_(leaf, column_->descr()->type_length()),
        valueLevel_(column_->descr()->max_definition_level()) {}

  void skip(std::size_t rows) override {
    if (std::cmp_not_equal(column_->Skip(static_cast<std::int64_t>(rows)), rows))
      failTooFewValues();
  }

 protected:
  using Stored = DType::c_type;
  static constexpr bool isBytes = std::same_as<Held, std::string_view>;

  // Reads up to `levels` definition levels and their values, from one page only. Returns the number
  // of levels and the number of values that were read.
  std::pair<std::size_t, std::size_t> readPage(std::size_t levels, std::int16_t* repetitions,
                                               Stored* values) {
    levels_.resize(std::max(levels_.size(), levels));
    std::int64_t valueCount = 0;
    const std::int64_t count = column_->ReadBatch(static_cast<std::int64_t>(levels), levels_.data(),
                                                  repetitions, values, &valueCount);
    return {count, valueCount};
  }

  Stored* bufferFor(std::size_t count) {
    if (count > storedSize_) {
      // NOLINTNEXTLINE(*-avoid-c-arrays)
      stored_ = std::make_unique_for_overwrite<Stored[]>(count);
      storedSize_ = count;
    }
    return stored_.get();
  }

  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::shared_ptr<parquet::TypedColumnReader<DType>> column_;
  Conversion<Stored, Held> convert_;
  std::int16_t valueLevel_;
  std::vector<std::int16_t> levels_;
  std::vector<Held> values_;
  std::vector<std::uint8_t> nulls_;
  ByteHeap heap_;

 private:
  std::unique_ptr<Stored[]> stored_;  // NOLINT(*-avoid-c-arrays): a vector of bool has no data().
  std::size_t storedSize_ = 0;
};

// Reads a column that is not a list, and produces one value for each row.
template <typename DType, typename Held>
class FlatReader final : public TypedReader<DType, Held> {
 public:
  using TypedReader<DType, Held>::TypedReader;

  Block read(std::size_t rows) override {
    this->values_.resize(rows);
    this->heap_.clear();
    hasNulls_ = false;
    for (std::size_t done = 0; done < rows;) {
      const std::size_t count = readPart(done, rows);
      // Reading the next page overwrites this page's bytes, so the values must be copied first.
      if constexpr (FlatReader::isBytes) {
        for (std::size_t i = done; done + count < rows && i < done + count; ++i)
          this->values_[i] = this->heap_.copy(this->values_[i]);
      }
      done += count;
    }
    return {{this->values_.data(), hasNulls_ ? this->nulls_.data() : nullptr, rows}};
  }

 private:
  std::size_t readPart(std::size_t first, std::size_t rows) {
    auto* stored = this->bufferFor(rows);
    const auto [count, valueCount] = this->readPage(rows - first, nullptr, stored);
    if (count == 0) failTooFewValues();
    Held* values = this->values_.data() + first;
    // The local copy tells the compiler that the loop does not change the conversion.
    const auto convert = this->convert_;
    if (valueCount == count) {
      for (std::size_t i = 0; i < count; ++i) values[i] = convert(stored[i], this->heap_);
      return count;
    }
    if (!std::exchange(hasNulls_, true)) this->nulls_.assign(rows, 0);
    if (std::cmp_not_equal(
            std::ranges::count(std::span(this->levels_).first(count), this->valueLevel_),
            valueCount))
      failTooFewValues();
    for (std::size_t i = 0; i < count; ++i) {
      const bool isNull = this->levels_[i] != this->valueLevel_;
      this->nulls_[first + i] = isNull;
      values[i] = isNull ? Held() : convert(*stored++, this->heap_);
    }
    return count;
  }

  bool hasNulls_ = false;
};

// Reads a column chunk whose pages are all dictionary-encoded, and produces the dictionary and a
// code for each row. NULL is an extra entry at the end of the dictionary.
template <typename DType, typename Held>
class DictionaryReader final : public TypedReader<DType, Held> {
 public:
  using TypedReader<DType, Held>::TypedReader;

  Block read(std::size_t rows) override {
    codes_.resize(rows);
    this->levels_.resize(rows);
    for (std::size_t done = 0; done < rows;) done += readPart(std::span(codes_).subspan(done));
    const std::uint8_t* nulls = this->nulls_.empty() ? nullptr : this->nulls_.data();
    return {{this->values_.data(), nulls, this->values_.size()},
            reinterpret_cast<const std::uint32_t*>(codes_.data())};
  }

  void expectNulls(bool mayHaveNulls) { mayHaveNulls_ = mayHaveNulls && this->valueLevel_ > 0; }

 private:
  std::size_t readPart(std::span<std::int32_t> codes) {
    const typename DType::c_type* entries = nullptr;
    std::int32_t entryCount = 0;
    std::int64_t left = 0;
    const std::int64_t count =
        this->column_->ReadBatchWithDictionary(std::ssize(codes), this->levels_.data(), nullptr,
                                               codes.data(), &left, &entries, &entryCount);
    if (count == 0) failTooFewValues();
    if (this->values_.empty()) loadEntries({entries, static_cast<std::size_t>(entryCount)});

    std::uint32_t highest = 0;
    for (const std::int32_t code : codes.first(left))
      highest = std::max(highest, static_cast<std::uint32_t>(code));
    if (left > 0 && std::cmp_greater_equal(highest, entryCount))
      throw parquet::ParquetException("a code is past the end of its dictionary");
    if (left == count) return count;
    if (!mayHaveNulls_ ||
        std::ranges::count(std::span(this->levels_).first(count), this->valueLevel_) != left)
      failTooFewValues();
    for (std::int64_t row = count - 1; row >= 0; --row)
      codes[row] = this->levels_[row] == this->valueLevel_ ? codes[--left] : entryCount;
    return count;
  }

  void loadEntries(std::span<const typename DType::c_type> entries) {
    this->values_.reserve(entries.size() + 1);
    for (const auto& entry : entries) this->values_.push_back(this->convert_(entry, this->heap_));
    if (!mayHaveNulls_) return;
    this->values_.emplace_back();
    this->nulls_.assign(this->values_.size(), 0);
    this->nulls_.back() = 1;
  }

  std::vector<std::int32_t> codes_;
  bool mayHaveNulls_ = false;
};

// Reads a list column, and rebuilds each row's list from the repetition and definition levels.
template <typename DType, typename Held>
class ListReader final : public TypedReader<DType, Held> {
 public:
  ListReader(std::unique_ptr<parquet::ParquetFileReader> file,
             std::shared_ptr<parquet::ColumnReader> column, const Leaf& leaf)
      : TypedReader<DType, Held>(std::move(file), std::move(column), leaf),
        leaf_(leaf),
        repetitions_(levelsAtOnce) {}

  Block read(std::size_t rows) override {
    this->values_.clear();
    this->nulls_.clear();
    this->heap_.clear();
    ends_.clear();
    listNulls_.clear();
    // The end of a row is known only when the first level of the next row is seen.
    while (hasLevel() && (repetitions_[next_] > 0 || ends_.size() < rows)) takeLevel();
    if (ends_.size() < rows) failTooFewValues();
    return {.values = {this->values_.data(), this->nulls_.data(), this->values_.size()},
            .listEnds = ends_.data(),
            .listNulls = listNulls_.data()};
  }

  void skip(std::size_t rows) override {
    for (; rows > 0; rows -= ends_.size()) read(std::min(rows, levelsAtOnce));
  }

 private:
  static constexpr std::size_t levelsAtOnce = 2048;

  bool hasLevel() {
    if (next_ < count_) return true;
    const auto [count, valueCount] =
        this->readPage(levelsAtOnce, repetitions_.data(), this->bufferFor(levelsAtOnce));
    unread_ = {this->bufferFor(levelsAtOnce), valueCount};
    next_ = 0;
    count_ = count;
    return count > 0;
  }

  void takeLevel() {
    const std::int16_t level = this->levels_[next_];
    if (repetitions_[next_++] == 0) {
      ends_.push_back(0);
      listNulls_.push_back(level < leaf_.listLevel);
    }
    const bool hasValue = level == this->valueLevel_;
    if (ends_.empty() || (hasValue && unread_.empty())) failTooFewValues();
    if (level >= leaf_.elementLevel) {
      Held value = hasValue ? this->convert_(unread_.front(), this->heap_) : Held();
      if constexpr (ListReader::isBytes) value = this->heap_.copy(value);
      if (hasValue) unread_ = unread_.subspan(1);
      this->values_.push_back(value);
      this->nulls_.push_back(!hasValue);
    }
    ends_.back() = static_cast<std::uint32_t>(this->values_.size());
  }

  Leaf leaf_;
  std::vector<std::int16_t> repetitions_;
  std::span<const typename DType::c_type> unread_;
  std::size_t next_ = 0;
  std::size_t count_ = 0;
  std::vector<std::uint32_t> ends_;
  std::vector<std::uint8_t> listNulls_;
};

}  // namespace

std::unique_ptr<ColumnReader> makeColumnReader(std::unique_ptr<parquet::ParquetFileReader> file,
                                               int group, const Leaf& leaf) {
  const std::shared_ptr<parquet::RowGroupReader> rows = file->RowGroup(group);
  const parquet::ColumnDescriptor& description = *file->metadata()->schema()->Column(leaf.column);
  return withTypesOf(
      description, leaf, [&]<typename DType, typename Held>() -> std::unique_ptr<ColumnReader> {
        if (leaf.isList)
          return std::make_unique<ListReader<DType, Held>>(std::move(file),
                                                           rows->Column(leaf.column), leaf);
        // Only text and binary columns keep their dictionary, because the engine's loops over
        // numbers are faster on values than on codes.
        if constexpr (std::same_as<DType, parquet::ByteArrayType> &&
                      std::same_as<Held, std::string_view>) {
          auto column =
              rows->ColumnWithExposeEncoding(leaf.column, parquet::ExposedEncoding::DICTIONARY);
          if (column->GetExposedEncoding() != parquet::ExposedEncoding::DICTIONARY)
            return std::make_unique<FlatReader<DType, Held>>(std::move(file), std::move(column),
                                                             leaf);
          const auto statistics = rows->metadata()->ColumnChunk(leaf.column)->encoded_statistics();
          auto reader = std::make_unique<DictionaryReader<DType, Held>>(std::move(file),
                                                                        std::move(column), leaf);
          reader->expectNulls(!statistics || !statistics->has_null_count ||
                              statistics->null_count > 0);
          return reader;
        } else {
          return std::make_unique<FlatReader<DType, Held>>(std::move(file),
                                                           rows->Column(leaf.column), leaf);
        }
      });
}

}  // namespace bennu::files
