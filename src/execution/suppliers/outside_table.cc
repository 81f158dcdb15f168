#include "execution/suppliers/outside_table.h"

#include <algorithm>

#include "base/common/text.h"
#include "base/schema/outside_names.h"
#include "storage/bucket/paths.h"

namespace bennu {
namespace {

// A load that owns its target.
class TargetedLoad final : public Load {
 public:
  TargetedLoad(LoadTarget target, const OutsideTable::Open& open, const Cancellation& cancellation)
      : target_(std::move(target)), load_(open(target_, cancellation)) {}

  [[nodiscard]] const std::vector<Column>& columns() const override { return load_->columns(); }
  [[nodiscard]] std::unique_ptr<Source> makeSource() override { return load_->makeSource(); }

 private:
  LoadTarget target_;
  std::unique_ptr<Load> load_;
};

}  // namespace

OutsideTable::OutsideTable(std::string tableName, const std::vector<Field>& fields, Dialect dialect,
                           Open open)
    : open_(std::move(open)) {
  name = std::move(tableName);
  if (fields.empty()) fail(ErrorCode::IllegalData, "{} has no columns.", name);
  for (const Field& field : fields) namesInFile_.push_back(field.name);
  for (std::string& stored : storedNamesOf(namesInFile_, dialect))
    columns.push_back({.id = static_cast<ColumnId>(columns.size() + 1),
                       .name = std::move(stored),
                       .family = "0",
                       .type = fields[columns.size()].type});
}

std::unique_ptr<Load> OutsideTable::open(std::vector<Column> wanted,
                                         const Cancellation& cancellation) const {
  LoadTarget target{.columns = std::move(wanted), .areListed = true};
  for (const Column& column : target.columns)
    target.namesInFile.push_back(namesInFile_.at(column.id - 1));
  return std::make_unique<TargetedLoad>(std::move(target), open_, cancellation);
}

double NamedFiles::estimateRows(std::size_t columns) const {
  constexpr double bytesPerValue = 8;
  double bytes = 0;
  for (const std::string& path : paths) bytes += static_cast<double>(inspectPath(path).size);
  return 1 + bytes / bytesPerValue / static_cast<double>(columns);
}

void NamedFiles::requireSameColumns(const std::string& path, std::vector<std::string> names,
                                    std::vector<std::string> ofFirst) const {
  for (std::vector<std::string>* list : {&names, &ofFirst}) std::ranges::sort(*list);
  std::vector<std::string> odd;
  std::ranges::set_symmetric_difference(names, ofFirst, std::back_inserter(odd));
  if (!odd.empty())
    fail(ErrorCode::ValueCountMismatch,
         "The files of {} differ: only one of {} and the first has the column {:?}.", name, path,
         odd.front());
}

}  // namespace bennu
