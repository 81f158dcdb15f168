#include "extensions/arrow/ipc_files.h"

#include <arrow/c/bridge.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/compression.h>

#include "extensions/arrow/file_streams.h"

namespace bennu::files {
namespace {

class IpcReader final : public arrow::RecordBatchReader {
 public:
  explicit IpcReader(std::shared_ptr<const ByteSource> file) : file_(std::move(file)) {
    arrow::ipc::IpcReadOptions options;
    options.use_threads = false;
    const auto bytes = std::make_shared<ChunkSource>(*file_, "");
    constexpr std::string_view signature = "ARROW1";
    PARQUET_ASSIGN_OR_THROW(const std::shared_ptr<arrow::Buffer> start,
                            bytes->ReadAt(0, std::min(signature.size(), file_->size())));
    if (start->ToString() == signature) {
      PARQUET_ASSIGN_OR_THROW(batches_, arrow::ipc::RecordBatchFileReader::Open(bytes, options));
    } else {
      PARQUET_ASSIGN_OR_THROW(const auto input,
                              arrow::io::RandomAccessFile::GetStream(bytes, 0, file_->size()));
      PARQUET_ASSIGN_OR_THROW(stream_, arrow::ipc::RecordBatchStreamReader::Open(input, options));
    }
  }

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override {
    return stream_ ? stream_->schema() : batches_->schema();
  }

  // An exception must not reach the C interface.
  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override try {
    *batch = nullptr;
    if (stream_) {
      ARROW_RETURN_NOT_OK(stream_->ReadNext(batch));
    } else if (next_ < batches_->num_record_batches()) {
      ARROW_ASSIGN_OR_RAISE(*batch, batches_->ReadRecordBatch(next_++));
    }
    return *batch ? (*batch)->ValidateFull() : arrow::Status();
  } catch (const std::exception& error) {
    return arrow::Status::IOError(error.what());
  }

 private:
  std::shared_ptr<const ByteSource> file_;
  std::shared_ptr<arrow::RecordBatchReader> stream_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> batches_;
  int next_ = 0;
};

class IpcWriter final : public ArrowFileWriter {
 public:
  IpcWriter(ByteSink& file, ArrowSchema* schema, std::string_view compression) : out_(file) {
    PARQUET_ASSIGN_OR_THROW(schema_, arrow::ImportSchema(schema));
    arrow::ipc::IpcWriteOptions options;
    options.use_threads = false;
    if (compression == "LZ4" || compression == "ZSTD") {
      PARQUET_ASSIGN_OR_THROW(
          options.codec,
          arrow::util::Codec::Create(compression == "LZ4" ? arrow::Compression::LZ4_FRAME
                                                          : arrow::Compression::ZSTD));
    }
    PARQUET_ASSIGN_OR_THROW(writer_, arrow::ipc::MakeFileWriter(&out_, schema_, options));
  }

  void add(ArrowArray* batch) override {
    PARQUET_ASSIGN_OR_THROW(const auto rows, arrow::ImportRecordBatch(batch, schema_));
    PARQUET_THROW_NOT_OK(writer_->WriteRecordBatch(*rows));
  }

  void finish() override { PARQUET_THROW_NOT_OK(writer_->Close()); }

 private:
  HashingStream out_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> writer_;
};

}  // namespace

void readIpcFile(std::shared_ptr<const ByteSource> file, ArrowArrayStream* out) {
  PARQUET_THROW_NOT_OK(
      arrow::ExportRecordBatchReader(std::make_shared<IpcReader>(std::move(file)), out));
}

std::unique_ptr<ArrowFileWriter> makeIpcWriter(ByteSink& file, ArrowSchema* schema,
                                               std::string_view compression) {
  return std::make_unique<IpcWriter>(file, schema, compression);
}

}  // namespace bennu::files
