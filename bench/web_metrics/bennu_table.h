// The web-metrics table in Bennu, through the public API.
#pragma once

#include "web_metrics/row_store.h"

#include <bennu/bennu.h>

#include <filesystem>
#include <optional>
#include <string_view>

namespace bench::web_metrics {

// One connection. Several on one directory share its open database.
class BennuTable final : public RowStore {
 public:
  // The common cache size, and this durability.
  [[nodiscard]] static bennu::Properties settings(const std::string& durability = "process");

  explicit BennuTable(const std::filesystem::path& directory,
                      const bennu::Properties& properties = settings());

  void create();
  void execute(std::string_view sql);
  // Returns when the file's rows are committed and sealed.
  void copyFrom(const std::filesystem::path& csv);
  [[nodiscard]] Answer query(std::string_view sql);
  // For a result too long to hold. The next query or statement closes it.
  [[nodiscard]] bennu::ResultSet stream(std::string_view sql);

  void commit(std::span<const Row> rows) override;
  void lookUp(const Key& key, Digest& digest) override;
  void readRange(const Key& from, Digest& digest) override;
  [[nodiscard]] Answer totals() override;

 private:
  // Prepares on first use, so that opening costs only what a first query needs.
  bennu::PreparedStatement& prepared(std::optional<bennu::PreparedStatement>& slot,
                                     std::string_view sql);

  bennu::Connection connection_;
  bennu::Statement statement_;
  std::optional<bennu::PreparedStatement> upsert_;
  std::optional<bennu::PreparedStatement> lookup_;
  std::optional<bennu::PreparedStatement> range_;
};

}  // namespace bench::web_metrics
