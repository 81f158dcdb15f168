#pragma once

#include <memory>
#include <string>
#include <vector>

#include "execution/copy/csv_layout.h"
#include "execution/pipeline/pipeline.h"

namespace bennu {

// The rows of the files that one COPY reads.
class Load {
 public:
  virtual ~Load() = default;

  // Those of the target that its rows have, in their order.
  [[nodiscard]] virtual const std::vector<Column>& columns() const = 0;
  // It may be called once, and the load must outlive what it gives.
  [[nodiscard]] virtual std::unique_ptr<Source> makeSource() = 0;
  // About the rows that it has skipped, in their order.
  [[nodiscard]] virtual std::vector<std::string> warnings() { return {}; }
};

// A source whose readers take their units from a load.
template <typename MorselReader, typename Morsels>
class LoadSource final : public Source {
 public:
  explicit LoadSource(Morsels& load) : load_(load) {}

  void open() override {}
  void close() noexcept override {}
  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<MorselReader>(load_);
  }
  [[nodiscard]] bool isParallel() const override { return true; }

 private:
  Morsels& load_;
};

// The references must outlive what these give. With no paths, the first reads `streams`.

[[nodiscard]] std::unique_ptr<Load> openCsvLoad(std::vector<std::string> paths,
                                                const CopyStreams& streams,
                                                const LoadTarget& target,
                                                const CopyOptions& options,
                                                const Cancellation& cancellation);
// A path may be a folder, with Hive's partitions in it.
[[nodiscard]] std::unique_ptr<Load> openParquetLoad(const std::vector<std::string>& paths,
                                                    FileRegistry& registry,
                                                    const LoadTarget& target,
                                                    const Cancellation& cancellation);

// The files that a path names, which may have wildcards, in order. Throws 101 if there are none.
[[nodiscard]] std::vector<std::string> expandPath(const std::string& path);

}  // namespace bennu
