#include "execution/copy/arrow_load.h"

#include <algorithm>
#include <map>

#include "base/arrow/arrow_decoder.h"
#include "base/common/text.h"
#include "base/schema/outside_names.h"
#include "base/types/cast.h"
#include "storage/constraints/row_constraints.h"
#include "storage/kv/file_system.h"

namespace bennu {
namespace {

class FileBytes final : public files::ByteSource {
 public:
  explicit FileBytes(const std::string& path) : file_(FileSystem(), path) {}

  [[nodiscard]] std::uint64_t size() const override { return file_.size(); }
  void read(std::uint64_t offset, std::span<char> out) const override { file_.read(offset, out); }

 private:
  InputFile file_;
};

// A stream, and the field of it that supplies each column of the load.
struct OpenStream {
  ArrowInput input;
  std::vector<std::size_t> fields;
};

// Some rows of a record batch.
struct ArrowMorsel {
  std::shared_ptr<const OpenStream> stream;
  std::shared_ptr<const OwnedArray> batch;
  std::size_t first = 0;
  std::size_t end = 0;
};

class ArrowLoad final : public Load {
 public:
  ArrowLoad(std::vector<ArrowOpener> streams, const LoadTarget& target,
            const Cancellation& cancellation)
      : openers_(std::move(streams)), target_(target), cancellation_(cancellation) {
    openNext();
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] const Table& table() const { return target_.table; }
  [[nodiscard]] std::unique_ptr<Source> makeSource() override;

  bool next(ArrowMorsel& morsel) {
    constexpr std::size_t morselRows = 16 * batchRows;
    while (!batch_ || std::cmp_equal(nextRow_, (*batch_)->length)) {
      cancellation_.check();
      OwnedArray batch = stream_->input.next();
      if (!batch && opened_ == openers_.size()) return false;
      if (!batch) openNext();
      batch_ = batch ? std::make_shared<const OwnedArray>(std::move(batch)) : nullptr;
      nextRow_ = 0;
    }
    morsel = {stream_, batch_, nextRow_,
              std::min<std::size_t>(nextRow_ + morselRows, (*batch_)->length)};
    nextRow_ = morsel.end;
    return true;
  }

 private:
  // Returns the field of each of the target's columns that the stream has.
  [[nodiscard]] std::map<std::size_t, std::size_t> match(const ArrowInput& input) const {
    const std::vector<std::string> names = columnNamesOf(input);
    std::map<std::size_t, std::size_t> fields;
    for (std::size_t field = 0; field < names.size(); ++field) {
      const std::optional<std::size_t> column = target_.find(names[field]);
      if (!column && !target_.areListed)
        fail(ErrorCode::ColumnNotFound, "There is a column {:?} in {}, and none in {}.",
             names[field], input.name(), table().name.toSql());
      if (column && !fields.emplace(*column, field).second)
        fail(ErrorCode::DuplicateColumn, "There are two columns for {:?} in {}.", names[field],
             input.name());
    }
    for (std::size_t i = 0; target_.areListed && i < target_.columns.size(); ++i) {
      if (!fields.contains(i))
        fail(ErrorCode::ColumnNotFound, "There is no column {} in {}.",
             quoteIfNeeded(target_.columns[i].name), input.name());
    }
    return fields;
  }

  void openNext() {
    OpenStream stream{openers_.at(opened_++)()};
    std::vector<Column> columns;
    for (const auto& [position, field] : match(stream.input)) {
      const Column& column = columns.emplace_back(target_.columns[position]);
      (void)castForLoad(decoderOfColumn(stream.input.schema(), field).type(), column);
      stream.fields.push_back(field);
    }
    if (opened_ == 1) columns_ = columns;
    if (!std::ranges::equal(columns, columns_, {}, &Column::id, &Column::id))
      fail(ErrorCode::ValueCountMismatch,
           "{} has other columns than the files before it. Load it by itself.",
           stream.input.name());
    stream_ = std::make_shared<OpenStream>(std::move(stream));
  }

  std::vector<ArrowOpener> openers_;
  const LoadTarget& target_;
  const Cancellation& cancellation_;
  std::vector<Column> columns_;
  std::size_t opened_ = 0;
  std::shared_ptr<OpenStream> stream_;
  std::shared_ptr<const OwnedArray> batch_;
  std::size_t nextRow_ = 0;
};

class ArrowReader final : public Source::Reader {
 public:
  explicit ArrowReader(ArrowLoad& load) : load_(load) {}

  bool takeMorsel() override {
    const ArrowMorsel last = morsel_;
    if (!load_.next(morsel_)) return false;
    const OpenStream& stream = *morsel_.stream;
    if (morsel_.stream != last.stream) columns_.clear();
    for (std::size_t i = columns_.size(); i < stream.fields.size(); ++i) {
      ArrowDecoder decoder = decoderOfColumn(stream.input.schema(), stream.fields[i]);
      const Cast cast = castForLoad(decoder.type(), load_.columns()[i]);
      columns_.push_back({std::move(decoder), cast, VectorBuffer(cast.to.physical())});
    }
    for (std::size_t i = 0; morsel_.batch != last.batch && i < columns_.size(); ++i)
      columns_[i].decoder.open(*(*morsel_.batch)->children[stream.fields[i]]);
    return true;
  }

  const Batch* read() override {
    if (morsel_.first == morsel_.end) return nullptr;
    batch_.size = std::min(batchRows, morsel_.end - morsel_.first);
    batch_.columns.clear();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = load_.columns()[i];
      try {
        batch_.columns.push_back(readColumn(columns_[i]));
        RowConstraints(load_.table()).checkLoadedValues(column, batch_.columns.back(), batch_.size);
      } catch (const SQLException& error) {
        throw withReason(error, fmt::format("In {}, column {}: {}", morsel_.stream->input.name(),
                                            quoteIfNeeded(column.name), error.getReason()));
      }
    }
    morsel_.first += batch_.size;
    return &batch_;
  }

 private:
  struct ColumnReader {
    ArrowDecoder decoder;
    Cast cast;
    VectorBuffer converted;
  };

  Vector readColumn(ColumnReader& column) const {
    const Vector values =
        column.decoder.read((*morsel_.batch)->offset + morsel_.first, batch_.size);
    const bool isUnchanged = column.cast.from == column.cast.to && column.cast.to.length == 0;
    if (isUnchanged || isIdentity(column.cast)) return values;
    applyCast(column.cast, values, batch_.size, column.converted);
    return column.converted.view();
  }

  ArrowLoad& load_;
  ArrowMorsel morsel_;
  std::vector<ColumnReader> columns_;
  Batch batch_;
};

std::unique_ptr<Source> ArrowLoad::makeSource() {
  return std::make_unique<LoadSource<ArrowReader, ArrowLoad>>(*this);
}

}  // namespace

ArrowInput openArrowFile(const std::string& path) {
  ArrowArrayStream stream{};
  try {
    files::library().readArrow(std::make_shared<const FileBytes>(path), &stream);
  } catch (const SQLException&) {
    throw;
  } catch (const std::exception& error) {
    fail(ErrorCode::IllegalData, "{} is not a sound Arrow file: {}", path, error.what());
  }
  return {&stream, path};
}

std::vector<ArrowOpener> openersOf(const std::vector<std::string>& paths) {
  std::vector<ArrowOpener> openers;
  for (const std::string& path : paths)
    openers.emplace_back([path] { return openArrowFile(path); });
  return openers;
}

std::vector<std::string> columnNamesOf(const ArrowInput& input) {
  std::vector<std::string> names;
  for (const ArrowSchema* field : std::span(input.schema().children, input.schema().n_children))
    names.emplace_back(field->name ? field->name : "");
  return distinctNames(std::move(names));
}

std::unique_ptr<Load> openArrowLoad(std::vector<ArrowOpener> streams, const LoadTarget& target,
                                    const Cancellation& cancellation) {
  return std::make_unique<ArrowLoad>(std::move(streams), target, cancellation);
}

}  // namespace bennu
