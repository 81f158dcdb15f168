#include "execution/copy/csv_sample.h"

#include <re2/re2.h>

#include "execution/copy/csv_layout.h"
#include "execution/copy/csv_padding.h"

namespace bennu {

bool SampledRow::hasOnlyWords() const {
  static const re2::LazyRE2 words{R"(\pL[\pL\pM _.-]+)"};
  return width() > 1 && std::ranges::all_of(parsed.columns, [](const auto& column) {
           return RE2::FullMatch(column.front().text, *words);
         });
}

std::vector<SampledRow> sampleRows(std::string sample, const files::CsvDialect& dialect,
                                   const CopyOptions& options, std::size_t count) {
  removePadding(sample, dialect);
  std::vector<SampledRow> rows;
  for (std::size_t end = 0; rows.size() < count;) {
    std::optional<files::CsvRows> parsed =
        files::library().parseCsv(std::string_view(sample).substr(end), dialect, 0, 1);
    if (!parsed || parsed->count == 0) break;
    end += parsed->bytes;
    if (isBlank(*parsed, 0, /*quotesAll=*/true) || options.startsComment(parsed->columns[0][0]))
      continue;
    SampledRow& row = rows.emplace_back(SampledRow{std::move(*parsed), end});
    for (std::size_t i = 0; i < row.width(); ++i) row.filled += !isEmpty(row.field(i));
  }
  return rows;
}

}  // namespace bennu
