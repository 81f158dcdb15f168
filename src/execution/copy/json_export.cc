// Writes each row as a JSON object on a line of its own.

#include "base/types/json_text.h"
#include "base/types/postgres_json.h"
#include "execution/copy/export.h"

namespace bennu {
namespace {

class JsonExport final : public Export {
 public:
  JsonExport(std::span<const ResultColumn> columns, files::ByteSink& out)
      : columns_(columns), out_(out) {
    for (const std::string& name : fieldNamesOf(columns))
      prefixes_.push_back((prefixes_.empty() ? '{' : ',') + json::quote(name) + ':');
  }

  void add(const Batch& batch) override {
    text_.clear();
    for (std::size_t row = 0; row < batch.size; ++row) {
      for (std::size_t i = 0; i < columns_.size(); ++i)
        text_.append(prefixes_[i])
            .append(postgres::jsonOf(batch.columns[i].valueAt(row), columns_[i].type, style_));
      text_ += "}\n";
    }
    out_.append(text_);
  }

 private:
  std::span<const ResultColumn> columns_;
  files::ByteSink& out_;
  std::vector<std::string> prefixes_;  // The text before the value of each column.
  postgres::Style style_{.hasNanoseconds = true};
  std::string text_;
};

}  // namespace

std::unique_ptr<Export> openJsonExport(std::span<const ResultColumn> columns,
                                       files::ByteSink& out) {
  return std::make_unique<JsonExport>(columns, out);
}

}  // namespace bennu
