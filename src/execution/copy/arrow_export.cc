
#include "base/arrow/arrow_encoder.h"
#include "execution/copy/export.h"

namespace bennu {
namespace {

class ArrowExport final : public Export {
 public:
  ArrowExport(const std::vector<ArrowEncoder::Field>& fields, const CopyOptions& options,
              files::ByteSink& out)
      : encoder_(fields), options_(options), out_(out) {}

  void add(const Batch& batch) override {
    encoder_.add(batch);
    if (encoder_.isFull()) writeBatch();
  }

  void finish() override {
    if (encoder_.rows() > 0 || !writer_) writeBatch();
    writer_->finish();
  }

 private:
  void writeBatch() {
    OwnedArray batch = encoder_.take();
    if (!writer_)
      writer_ = files::library().writeArrow(out_, encoder_.schema().get(), options_.compression);
    writer_->add(batch.get());
  }

  ArrowEncoder encoder_;
  const CopyOptions& options_;
  files::ByteSink& out_;
  std::unique_ptr<files::ArrowFileWriter> writer_;
};

}  // namespace

std::unique_ptr<Export> openArrowExport(std::span<const ResultColumn> columns,
                                        const CopyOptions& options, files::ByteSink& out) {
  std::vector<ArrowEncoder::Field> fields;
  for (std::string& name : fieldNamesOf(columns))
    fields.push_back({std::move(name), columns[fields.size()].type});
  return std::make_unique<ArrowExport>(fields, options, out);
}

}  // namespace bennu
