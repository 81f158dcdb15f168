// The interface between the engine and libbennu_files, the library that contains Arrow. That
// library sees nothing else of the engine, so only plain data and inline code cross this boundary.
// This header is not installed.
//
// Methods throw SQLException, or another std::exception if the input is malformed. Exceptions from
// a ByteSource or a ByteSink propagate unchanged.
#pragma once

#include <bennu/arrow.h>
#include <bennu/export.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/types/value.h"

namespace bennu::files {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;
  virtual void read(std::uint64_t offset, std::span<char> out) const = 0;
};

class ByteSink {
 public:
  virtual ~ByteSink() = default;

  virtual void append(std::string_view bytes) = 0;
};

// A column of a Parquet file.
struct Field {
  static constexpr int noId = -1;

  std::string name;
  // The type of the values. A struct, a map or a nested list is JSON. A TIMESTAMP is written in
  // microseconds, and a DECIMAL must have a precision and a scale to be written.
  DataType type;
  int id = noId;
  bool isNullable = true;
  // Whether a DATE field is stored as timestamps in milliseconds, rather than as days.
  bool isTimestamp = false;
  // Whether the values, or a list's elements, have Parquet's null type, so that `type` is
  // arbitrary.
  bool hasNullType = false;
  // The library reads a day, a time with no zone or a UUID as the nearest of Phoenix's types. This
  // is then the type that Parquet declares for the values, or for a list's elements.
  std::optional<TypeId> declaredType;
};

// A flat array of a field's values, or of its elements if it is an ARRAY. The layout is the same as
// a Vector's.
struct Values {
  const void* data = nullptr;
  const std::uint8_t* nulls = nullptr;
  std::size_t count = 0;
};

// Consecutive rows of one field.
struct Block {
  Values values;
  // The dictionary codes, or null. If they are set, row i is values[codes[i]], and `values` is the
  // same for the whole row group.
  const std::uint32_t* codes = nullptr;
  // These are set only for an ARRAY. They say where each row's elements end in `values`, and
  // whether the row is NULL.
  const std::uint32_t* listEnds = nullptr;
  const std::uint8_t* listNulls = nullptr;
};

// The statistics that a file records for one field in one row group.
struct Statistics {
  std::optional<std::uint64_t> nulls;
  // Inclusive bounds on all values except NaN. They are NULL if unknown.
  Value least;
  Value greatest;
};

// Reads one field of one row group, starting at its first row. This class is not thread-safe.
class ColumnReader {
 public:
  virtual ~ColumnReader() = default;

  // Reads exactly `rows` rows, which are valid until the next call.
  virtual Block read(std::size_t rows) = 0;
  virtual void skip(std::size_t rows) = 0;
};

// The parsed footer of a Parquet file. This class is thread-safe.
class Footer {
 public:
  virtual ~Footer() = default;

  [[nodiscard]] virtual const std::vector<Field>& fields() const = 0;
  // Returns the number of rows in each row group.
  [[nodiscard]] virtual const std::vector<std::uint64_t>& groups() const = 0;
  // Returns the note passed to ParquetWriter::finish(). It is empty in another program's file.
  [[nodiscard]] virtual std::string note() const = 0;
  [[nodiscard]] virtual Statistics statistics(std::size_t group, std::size_t field) const = 0;
  // The footer and `file` must outlive the reader.
  [[nodiscard]] virtual std::unique_ptr<ColumnReader> openColumn(const ByteSource& file,
                                                                 std::size_t group,
                                                                 std::size_t field) const = 0;
};

class ParquetWriter {
 public:
  virtual ~ParquetWriter() = default;

  // Writes a row group. `columns` has one block for each field, without dictionary codes. Every
  // value must fit its field.
  virtual void addGroup(std::span<const Block> columns, std::size_t rows) = 0;
  // Writes the footer and stores `note` in it. `note` must be UTF-8.
  virtual void finish(const std::string& note) = 0;
};

// Writes a file in Arrow's IPC format.
class ArrowFileWriter {
 public:
  virtual ~ArrowFileWriter() = default;

  // Takes over the record batch.
  virtual void add(ArrowArray* batch) = 0;
  virtual void finish() = 0;
};

struct CsvDialect {
  char delimiter = ',';
  std::optional<char> quote = '"';
  std::optional<char> escape;
  bool keepsEmptyLines = false;
};

struct CsvField {
  std::string_view text;
  bool isQuoted = false;
};

// Rows parsed from the start of some CSV text. All have the same number of fields.
struct CsvRows {
  std::size_t count = 0;
  std::size_t bytes = 0;  // The number of input bytes that the rows took up.
  std::vector<std::vector<CsvField>> columns;
  std::shared_ptr<const void> owner;  // Keeps the fields' text alive.
};

// Transforms a stream of bytes, for example by compressing it. Both methods append to `out`.
class ByteFilter {
 public:
  virtual ~ByteFilter() = default;

  virtual void add(std::string_view bytes, std::string& out) = 0;
  virtual void finish(std::string& out) = 0;
};

class Library {
 public:
  virtual ~Library() = default;

  // Parses a footer. `bytes` is the metadata whose length is given in the file's last eight bytes.
  [[nodiscard]] virtual std::unique_ptr<const Footer> parseFooter(std::string_view bytes) const = 0;
  // `compression` is a value of the COMPRESSION table property. `file` must outlive the writer.
  [[nodiscard]] virtual std::unique_ptr<ParquetWriter> writeParquet(
      ByteSink& file, std::vector<Field> fields, std::string_view compression) const = 0;

  // Makes `out` a stream of the batches in Arrow's IPC file or stream format. Each is validated.
  virtual void readArrow(std::shared_ptr<const ByteSource> file, ArrowArrayStream* out) const = 0;
  // Takes over `schema`. `compression` is empty, NONE, LZ4 or ZSTD. `file` must outlive the writer.
  [[nodiscard]] virtual std::unique_ptr<ArrowFileWriter> writeArrow(
      ByteSink& file, ArrowSchema* schema, std::string_view compression) const = 0;

  // Parses up to `maxRows` rows, taking only rows that end with a line break. Returns nullopt if a
  // row does not have `width` fields. If `width` is zero, the first row sets the width.
  [[nodiscard]] virtual std::optional<CsvRows> parseCsv(std::string_view text,
                                                        const CsvDialect& dialect,
                                                        std::size_t width,
                                                        std::size_t maxRows) const = 0;
  // Returns the offset just past the last row that ends with a line break.
  [[nodiscard]] virtual std::size_t endOfCsvRows(std::string_view text,
                                                 const CsvDialect& dialect) const = 0;

  [[nodiscard]] virtual std::unique_ptr<ByteFilter> gzip() const = 0;
  [[nodiscard]] virtual std::unique_ptr<ByteFilter> gunzip() const = 0;
  // Returns a filter that converts between character encodings, or null if either is unknown.
  [[nodiscard]] virtual std::unique_ptr<ByteFilter> transcode(const std::string& from,
                                                              const std::string& to) const = 0;
};

// Makes the library available to the engine. `library` must never be destroyed.
BENNU_API void install(const Library& library);

[[nodiscard]] bool isInstalled();
// Returns the installed library. If there is none, throws NotSupported with a message that says
// what to link.
const Library& library();

}  // namespace bennu::files
