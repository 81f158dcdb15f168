// All that the engine asks of libbennu_files, which has Arrow. That library sees nothing else of
// the engine, so only plain data and inline code cross here. This header is not installed.
//
// A method throws SQLException, or else another std::exception if the bytes are not what they
// should be. What a source or a sink throws passes through.
#pragma once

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
  // That of its values. It is TypeId::Null if Bennu has none for them. A TIMESTAMP is written in
  // microseconds, and a DECIMAL needs its digits and scale.
  DataType type;
  int id = noId;
  bool isNullable = true;
  bool isTimestamp = false;  // Its DATEs are timestamps in milliseconds, and not days.
};

// Values of a field's type, or of its elements, laid flat as a Vector's are.
struct Values {
  const void* data = nullptr;
  const std::uint8_t* nulls = nullptr;
  std::size_t count = 0;
};

// Some rows of one field.
struct Block {
  Values values;
  // If set, row i is values[codes[i]], and the values are the same for the whole row group.
  const std::uint32_t* codes = nullptr;
  // Set for an ARRAY: where each row's elements end among the values, and whether it is NULL.
  const std::uint32_t* listEnds = nullptr;
  const std::uint8_t* listNulls = nullptr;
};

// What a file says of one field in one row group.
struct Statistics {
  std::optional<std::uint64_t> nulls;
  // Bounds that no value lies beyond, NaN aside. NULL if they are not known.
  Value least;
  Value greatest;
};

// One field of one row group, from its first row on. For one thread.
class ColumnReader {
 public:
  virtual ~ColumnReader() = default;

  // Just so many rows, which last until the next call.
  virtual Block read(std::size_t rows) = 0;
  virtual void skip(std::size_t rows) = 0;
};

// Thread-safe.
class Footer {
 public:
  virtual ~Footer() = default;

  [[nodiscard]] virtual const std::vector<Field>& fields() const = 0;
  // The number of rows in each row group.
  [[nodiscard]] virtual const std::vector<std::uint64_t>& groups() const = 0;
  // What ParquetWriter::finish was given. Empty in another program's file.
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

  // One block for each field, with no codes. Each value is one that its field can hold.
  virtual void addGroup(std::span<const Block> columns, std::size_t rows) = 0;
  // `note` is UTF-8.
  virtual void finish(const std::string& note) = 0;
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

// Rows from the start of some text, all of one width.
struct CsvRows {
  std::size_t count = 0;
  std::size_t bytes = 0;  // Of the text that they were.
  std::vector<std::vector<CsvField>> columns;
  std::shared_ptr<const void> owner;  // Of the fields' text.
};

// Turns one stream of bytes into another. Both calls append to `out`.
class ByteFilter {
 public:
  virtual ~ByteFilter() = default;

  virtual void add(std::string_view bytes, std::string& out) = 0;
  virtual void finish(std::string& out) = 0;
};

class Library {
 public:
  virtual ~Library() = default;

  // `bytes` are those that the last eight of a file give the size of.
  [[nodiscard]] virtual std::unique_ptr<const Footer> parseFooter(std::string_view bytes) const = 0;
  // `compression` is a value of the table property. `file` must outlive the writer.
  [[nodiscard]] virtual std::unique_ptr<ParquetWriter> writeParquet(
      ByteSink& file, std::vector<Field> fields, std::string_view compression) const = 0;

  // Up to `maxRows` of those that end with a line break. Absent if one has not `width` fields, or
  // if that is zero, as many as the first.
  [[nodiscard]] virtual std::optional<CsvRows> parseCsv(std::string_view text,
                                                        const CsvDialect& dialect,
                                                        std::size_t width,
                                                        std::size_t maxRows) const = 0;
  // Where the last such row ends.
  [[nodiscard]] virtual std::size_t endOfCsvRows(std::string_view text,
                                                 const CsvDialect& dialect) const = 0;

  [[nodiscard]] virtual std::unique_ptr<ByteFilter> gzip() const = 0;
  [[nodiscard]] virtual std::unique_ptr<ByteFilter> gunzip() const = 0;
  // Null if an encoding is not known.
  [[nodiscard]] virtual std::unique_ptr<ByteFilter> transcode(const std::string& from,
                                                              const std::string& to) const = 0;
};

// `library` must last for ever.
BENNU_API void install(const Library& library);

// For the engine. Throws 9001, and says what to link, if none is installed.
const Library& library();

}  // namespace bennu::files
