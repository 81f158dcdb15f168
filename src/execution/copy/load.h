#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/types/cast.h"
#include "execution/copy/csv_layout.h"
#include "execution/pipeline/pipeline.h"

namespace bennu {

// The rows of the files that one COPY reads.
class Load {
 public:
  virtual ~Load() = default;

  // Returns the columns of the target that the rows supply, in the order of the batches' columns.
  [[nodiscard]] virtual const std::vector<Column>& columns() const = 0;
  // Returns the source of the rows. It may be called only once, and the load must outlive the
  // source.
  [[nodiscard]] virtual std::unique_ptr<Source> makeSource() = 0;
  // Returns messages about the rows that were skipped, in the order of those rows.
  [[nodiscard]] virtual std::vector<std::string> warnings() { return {}; }
};

// A source whose readers take their morsels from a load.
template <typename MorselReader, typename Morsels>
class LoadSource final : public Source {
 public:
  explicit LoadSource(Morsels& load) : load_(load) {}

  void open() override {}
  void close() noexcept override {}
  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<MorselReader>(load_);
  }
  [[nodiscard]] bool isParallel() const override { return true; }

 private:
  Morsels& load_;
};

// Returns the cast that stores typed values in a column. Text is parsed as the column's type, as it
// is in a text file. Throws TypeMismatch if there is no such cast.
[[nodiscard]] Cast castForLoad(const DataType& from, const Column& column);

// Detects the layout of a text file, and drops the header and anything above it from the input.
using LayoutFinder = std::function<CsvLayout(TextInput&, const LoadTarget&, const CopyOptions&)>;

// Opens a load of text files, or of `streams` if `paths` is empty. For this function and those
// below, the reference arguments must outlive the returned Load.

[[nodiscard]] std::unique_ptr<Load> openCsvLoad(std::vector<std::string> paths,
                                                const CopyStreams& streams,
                                                const LoadTarget& target,
                                                const CopyOptions& options,
                                                const Cancellation& cancellation,
                                                LayoutFinder layoutOf = findLayout);
// Opens a load of files that have one JSON object on each line.
[[nodiscard]] std::unique_ptr<Load> openJsonLoad(const std::vector<std::string>& paths,
                                                 const CopyStreams& streams,
                                                 const LoadTarget& target,
                                                 const CopyOptions& options,
                                                 const Cancellation& cancellation);
// Opens a load of data that has exactly one of PostgreSQL's formats.
[[nodiscard]] std::unique_ptr<Load> openPostgresLoad(std::vector<std::string> paths,
                                                     const CopyStreams& streams,
                                                     const LoadTarget& target,
                                                     const CopyOptions& options,
                                                     const Cancellation& cancellation);
// Opens a load of Parquet files. A path may be a directory, which may contain Hive partitions.
[[nodiscard]] std::unique_ptr<Load> openParquetLoad(const std::vector<std::string>& paths,
                                                    FileRegistry& registry,
                                                    const LoadTarget& target,
                                                    const Cancellation& cancellation);

}  // namespace bennu
