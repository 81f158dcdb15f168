// Opens a Parquet file and gives access to its footer.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/common/error.h"
#include "storage/codec/file_record.h"
#include "storage/kv/file_system.h"
#include "storage/parquet/footer_cache.h"

namespace bennu {

// The columns that an archive has in addition to its table's columns. They are described in
// docs/internals/storage-format.md.
namespace archive_columns {

inline constexpr std::string_view prefix = "_bennu_";
inline constexpr std::string_view writeTime = "_bennu_written_at";
inline constexpr std::string_view otherFields = "_bennu_other_fields";
inline constexpr std::string_view unwritten = "_bennu_unwritten";
[[nodiscard]] inline std::string residualOf(ColumnId column) {
  return "_bennu_rest_" + std::to_string(column);
}

}  // namespace archive_columns

// A Parquet file whose footer has been read. Any damage is reported as Corruption, with the file's
// name. The object holds no file descriptor between reads, so a scan can merge any number of files.
// This class is thread-safe.
class ParquetFile final : public files::ByteSource {
 public:
  // Reads the footer. If Bennu wrote the file, checks that it is the one that `record` describes.
  ParquetFile(const FileSystem& system, std::filesystem::path path, FileRecord record,
              FooterCache& footers);

  [[nodiscard]] const FileRecord& record() const { return record_; }
  [[nodiscard]] std::string name() const { return path_; }
  // Returns whether Bennu wrote the file. If so, its fields carry their columns' ids, and its bytes
  // are verified.
  [[nodiscard]] bool isOwn() const { return record_.footerHash.has_value(); }
  [[nodiscard]] bool isArchive() const { return fenceKeys().blockRows > 0; }
  [[nodiscard]] const files::Footer& footer() const { return *parsed_->footer; }
  [[nodiscard]] const FenceKeys& fenceKeys() const { return parsed_->note.fenceKeys; }
  // Returns the type that a field of an archive had as a column.
  [[nodiscard]] DataType columnTypeOf(const files::Field& field) const;
  [[nodiscard]] std::uint64_t rows() const;

  [[nodiscard]] std::optional<std::size_t> fieldOf(ColumnId column) const;
  // Finds a field by name among the fields that have no column id.
  [[nodiscard]] std::optional<std::size_t> fieldNamed(std::string_view name) const;

  [[nodiscard]] std::uint64_t size() const override { return record_.bytes; }
  void read(std::uint64_t offset, std::span<char> out) const override;

  [[noreturn]] void failDamaged(std::string_view reason) const;
  // Runs a call into libbennu_files, which does not know the file's name, and rethrows any
  // exception other than SQLException as Corruption with that name.
  template <typename Work>
  // NOLINTNEXTLINE(modernize-use-nodiscard): some work returns void.
  decltype(auto) guarded(const Work& work) const {
    try {
      return work();
    } catch (const SQLException&) {
      throw;
    } catch (const std::exception& error) {
      failDamaged(error.what());
    }
  }

 private:
  [[nodiscard]] std::unique_ptr<InputFile> open() const;
  void requireUnchanged() const;

  FileRecord record_;
  FileSystem system_;
  std::filesystem::path path_;
  std::string stamp_;                  // Identifies the version of another program's file.
  std::unique_ptr<InputFile> object_;  // An object is kept open, because that takes a request.
  ParsedFooterPtr parsed_;
};

using ParquetFilePtr = std::shared_ptr<const ParquetFile>;

// Returns the bytes of a file's footer. Throws Corruption if the file has no Parquet footer.
[[nodiscard]] std::string readFooter(const InputFile& file);

// Returns the name that a file has while it is being written, and while it waits for its last
// readers. Other programs ignore a file of that name.
[[nodiscard]] std::filesystem::path hiddenPathOf(const std::filesystem::path& path);

}  // namespace bennu
