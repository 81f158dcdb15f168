#include "execution/copy/load.h"

#include <absl/cleanup/cleanup.h>
#include <glob.h>

#include <filesystem>

#include "base/types/key_codec.h"
#include "base/types/value_text.h"
#include "storage/parquet/parquet_values.h"

namespace bennu {
namespace {

void requireOpenRanges(const Table& table, const Column& column, const Vector& values,
                       std::size_t count) {
  const Ranges& ranges = *table.layout.ranges;
  std::string key;
  for (std::size_t row = 0; row < count; ++row) {
    key.clear();
    appendKeyPart(key, boundsPartOf(column.type), values, row);
    const auto range = ranges.firstEndingAbove(key);
    if (range == ranges.list.end() || key < range->low) {
      fail(ErrorCode::ConstraintViolated, "No range of {} holds {}. {}", table.name.toSql(),
           describeValue(values.valueAt(row), column.type), ranges.describeNear(key));
    }
    if (range->isArchived)
      fail(ErrorCode::ReadOnlyTable, "The range {} is archived. RESTORE it first.", range->text);
  }
}

}  // namespace

std::vector<std::string> expandPath(const std::string& path) {
  if (std::error_code ignored; std::filesystem::exists(path, ignored)) return {path};
  if (path.find("**") != std::string::npos)
    fail(ErrorCode::Io, "A glob takes one * for each level of folders, and {} has **.", path);
  glob_t found{};
  const absl::Cleanup release = [&] { ::globfree(&found); };
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only with GLOB_TILDE.
  if (::glob(path.c_str(), 0, nullptr, &found) != 0)
    fail(ErrorCode::Io, "There is no file {}.", path);
  const std::span names(found.gl_pathv, found.gl_pathc);
  return {names.begin(), names.end()};
}

void requireLoadable(const Table& table, const Column& column, const Vector& values,
                     std::size_t count) {
  for (std::size_t row = 0; !column.isNullable && values.nulls && row < count; ++row) {
    if (values.isNull(row))
      fail(ErrorCode::ConstraintViolated, "It has no value, and cannot be NULL.");
  }
  if (table.isInFiles() && !column.isKey()) requireFitForParquet(column, values, count);
  if (table.layout.ranges && table.layout.ranges->column == column.id)
    requireOpenRanges(table, column, values, count);
}

}  // namespace bennu
