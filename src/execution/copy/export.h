#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "base/common/memory_budget.h"
#include "execution/copy/copy_options.h"
#include "sql/logical/logical.h"
#include "storage/kv/file_system.h"

namespace bennu {

// The destination of an export's bytes: a file or a stream. A file has a hidden name until it is
// complete, and is deleted if it is never completed.
class ExportTarget final : public files::ByteSink {
 public:
  // Throws Io if `path` names something that is not a regular file, or if the file cannot be
  // created.
  explicit ExportTarget(const std::filesystem::path& path);
  explicit ExportTarget(const CopyStreams& streams) : write_(streams.write) {}
  ExportTarget(const ExportTarget&) = delete;
  ExportTarget& operator=(const ExportTarget&) = delete;
  ~ExportTarget() override;

  // The bytes pass through the filters in the order in which the filters were added.
  void addFilter(std::unique_ptr<files::ByteFilter> filter) {
    filters_.push_back(std::move(filter));
  }
  void append(std::string_view bytes) override { pass(bytes, /*isLast=*/false); }
  void finish();

 private:
  void pass(std::string_view bytes, bool isLast);

  std::function<void(std::string_view)> write_;
  std::filesystem::path path_;
  std::filesystem::path unfinished_;
  std::optional<OutputFile> file_;
  std::vector<std::unique_ptr<files::ByteFilter>> filters_;
};

// Turns rows into the bytes of a file.
class Export {
 public:
  virtual ~Export() = default;

  virtual void add(const Batch& batch) = 0;
  virtual void finish() {}
};

// Returns distinct names for the columns, as a file that has named fields gives them.
[[nodiscard]] std::vector<std::string> fieldNamesOf(std::span<const ResultColumn> columns);

// For each function, the arguments must outlive the returned Export.
[[nodiscard]] std::unique_ptr<Export> openCsvExport(std::span<const ResultColumn> columns,
                                                    const CopyOptions& options,
                                                    files::ByteSink& out);
// This export appends each row to `out` by itself, as the protocol's clients expect.
[[nodiscard]] std::unique_ptr<Export> openPostgresExport(std::span<const ResultColumn> columns,
                                                         const CopyOptions& options,
                                                         files::ByteSink& out);
[[nodiscard]] std::unique_ptr<Export> openJsonExport(std::span<const ResultColumn> columns,
                                                     files::ByteSink& out);
[[nodiscard]] std::unique_ptr<Export> openArrowExport(std::span<const ResultColumn> columns,
                                                      const CopyOptions& options,
                                                      files::ByteSink& out);
[[nodiscard]] std::unique_ptr<Export> openParquetExport(std::span<const ResultColumn> columns,
                                                        const CopyOptions& options,
                                                        MemoryBudget& budget, files::ByteSink& out);

}  // namespace bennu
