// Cuts data in PostgreSQL's text, CSV or binary format of COPY into rows and fields.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "execution/copy/copy_options.h"
#include "execution/copy/text_input.h"

namespace bennu {

inline constexpr std::string_view binaryCopySignature{"PGCOPY\n\xFF\r\n\0", 11};

// Replaces the backslash escapes in `text` from `start` on. An unknown escape stands for its
// letter.
void unescapeFrom(std::string& text, std::size_t start);

// Some rows, whose fields have no quotes or escapes left.
struct PostgresRows {
  struct Field {
    std::size_t start = 0;
    std::size_t size = 0;
    bool isNull = false;
    bool isQuoted = false;
  };

  [[nodiscard]] std::string_view textOf(const Field& field) const {
    return std::string_view(bytes).substr(field.start, field.size);
  }

  std::string bytes;
  std::vector<Field> fields;  // The fields of one row are adjacent.
  // The line on which each row starts. In the binary format, a row counts as a line.
  std::vector<std::int64_t> lines;
};

class PostgresRowReader {
 public:
  // The references must outlive the reader.
  PostgresRowReader(TextInput& input, const CopyOptions& options);

  // Adds the next row to `rows`, or returns false at the end of the data.
  bool read(PostgresRows& rows);
  // Throws an error about the format of the row that was read last.
  [[noreturn]] void refuse(std::string_view reason) const;

 private:
  static constexpr int endOfInput = -1;

  // Returns up to `count` of the next bytes, and fewer only at the end of the input.
  std::string_view peek(std::size_t count);
  int take() {
    return at_ < buffer_.size() || !peek(1).empty() ? static_cast<unsigned char>(buffer_[at_++])
                                                    : endOfInput;
  }
  std::string_view takeExactly(std::size_t count);
  std::int32_t takeNumber(std::size_t size);

  bool isAtEndMarker();
  bool endsRow(int byte);
  // These two return whether the row has more fields.
  bool readTextField(PostgresRows& rows);
  bool readCsvField(PostgresRows& rows);
  void readQuoted(std::string& out);
  void addField(PostgresRows& rows, std::size_t start, bool isQuoted) const;
  void requireRoom(std::size_t rowBytes) const;
  void readBinaryHeader();
  bool readBinaryRow(PostgresRows& rows);

  TextInput& input_;
  const CopyOptions& options_;
  int delimiter_;
  std::string buffer_;
  std::size_t at_ = 0;
  std::size_t consumed_ = 0;  // The number of bytes before the start of the buffer.
  std::size_t rowStart_ = 0;
  std::string_view lineEnd_;
  std::int64_t line_ = 1;
  std::int64_t rowLine_ = 1;
  bool hasEnded_ = false;
};

}  // namespace bennu
