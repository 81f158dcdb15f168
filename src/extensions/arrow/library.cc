// Implements the engine's files::Library interface with Apache Arrow.
#include <bennu/files.h>

#include "extensions/arrow/byte_filters.h"
#include "extensions/arrow/csv_parser.h"
#include "extensions/arrow/ipc_files.h"
#include "extensions/arrow/parquet_footer.h"
#include "extensions/arrow/parquet_writer.h"
#include "extensions/s3/s3_store.h"

namespace bennu {
namespace files {
namespace {

class ArrowLibrary final : public Library {
 public:
  [[nodiscard]] std::unique_ptr<const Footer> parseFooter(std::string_view bytes) const override {
    return parseParquetFooter(bytes);
  }

  [[nodiscard]] std::unique_ptr<ParquetWriter> writeParquet(
      ByteSink& file, std::vector<Field> fields, std::string_view compression) const override {
    return makeParquetWriter(file, std::move(fields), compression);
  }

  void readArrow(std::shared_ptr<const ByteSource> file, ArrowArrayStream* out) const override {
    readIpcFile(std::move(file), out);
  }

  [[nodiscard]] std::unique_ptr<ArrowFileWriter> writeArrow(
      ByteSink& file, ArrowSchema* schema, std::string_view compression) const override {
    return makeIpcWriter(file, schema, compression);
  }

  [[nodiscard]] std::optional<CsvRows> parseCsv(std::string_view text, const CsvDialect& dialect,
                                                std::size_t width,
                                                std::size_t maxRows) const override {
    return parseRows(text, dialect, width, maxRows);
  }

  [[nodiscard]] std::size_t endOfCsvRows(std::string_view text,
                                         const CsvDialect& dialect) const override {
    return endOfRows(text, dialect);
  }
  [[nodiscard]] std::unique_ptr<ByteFilter> gzip() const override { return makeCompressor(); }
  [[nodiscard]] std::unique_ptr<ByteFilter> gunzip() const override { return makeDecompressor(); }

  [[nodiscard]] std::unique_ptr<ByteFilter> transcode(const std::string& from,
                                                      const std::string& to) const override {
    return makeTranscoder(from, to);
  }
};

}  // namespace
}  // namespace files

void enableFiles() {
  // The library is never destroyed, because a connection in a static variable may outlive any other
  // static object.
  static const auto* const library = new files::ArrowLibrary();
  files::install(*library);
  installObjectStore(makeS3Store);
}

}  // namespace bennu
