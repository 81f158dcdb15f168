#pragma once

#include <span>

#include "base/schema/table.h"
#include "base/types/cast.h"
#include "execution/copy/copy_options.h"
#include "execution/copy/loose_dates.h"

namespace bennu {

// Trims white space, including the non-breaking spaces that spreadsheets pad with.
[[nodiscard]] std::string_view trimmedField(std::string_view text);

// Takes off the apostrophe that an export with the same options would have put before the text.
[[nodiscard]] std::string_view withoutFormulaGuard(std::string_view text,
                                                   const CopyOptions& options);

// Returns the field for a JSON value in a column of `type`, or nullopt if that is the value's own
// text.
[[nodiscard]] std::optional<std::string> fieldOfJson(std::string_view value, const DataType& type);

// Converts the fields of a text file into the values of one column. Each thread needs its own
// reader.
class FieldReader {
 public:
  // `options` must outlive the reader.
  FieldReader(const Column& column, const CopyOptions& options);

  // Converts up to one batch of fields. The result may borrow from the fields, and is valid until
  // the next call. Throws an error with the reason if the column cannot hold a field.
  [[nodiscard]] Vector read(std::span<const files::CsvField> fields);

  // Returns the orders of day and month that the fields have had since the last call.
  [[nodiscard]] DateOrders takeDateOrders() { return dates_.takeOrders(); }

 private:
  [[nodiscard]] bool isNull(const files::CsvField& field) const;
  void readValue(std::string_view text, const DataType& type, VectorBuffer& out, std::size_t row);
  [[nodiscard]] std::string readArray(std::string_view text);
  [[nodiscard]] std::string readBinary(std::string_view text) const;
  [[nodiscard]] std::string_view plainNumber(std::string_view text, std::string& scratch) const;
  [[nodiscard]] std::int64_t readInteger(std::string_view text) const;
  template <typename Floating>
  [[nodiscard]] double readFloating(std::string_view text) const;
  [[nodiscard]] Decimal readDecimal(std::string_view text) const;
  [[noreturn]] static void failNumber(std::string_view text, std::string_view wanted);

  const CopyOptions& options_;
  Cast cast_;  // The cast from the type that the text is parsed as to the column's type.
  LooseDates dates_;
  VectorBuffer values_;
  VectorBuffer converted_;
};

}  // namespace bennu
