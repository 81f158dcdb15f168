// Accesses the web-metrics table in Bennu through the public API.
#pragma once

#include "web_metrics/row_store.h"

#include <bennu/bennu.h>

#include <filesystem>
#include <optional>
#include <string_view>

namespace bench::web_metrics {

// Each object is one connection. Objects on the same directory share one open database.
class BennuTable final : public RowStore {
 public:
  // Returns the properties for the common cache size and the given durability.
  [[nodiscard]] static bennu::Properties settings(const std::string& durability = "process");

  explicit BennuTable(const std::filesystem::path& directory,
                      const bennu::Properties& properties = settings());

  void create();
  void execute(std::string_view sql);
  // Loads a CSV file, and returns when its rows are committed and sealed.
  void copyFrom(const std::filesystem::path& csv);
  [[nodiscard]] Answer query(std::string_view sql);
  // Runs a query whose result is too large to hold. The next query or statement closes the result.
  [[nodiscard]] bennu::ResultSet stream(std::string_view sql);

  void commit(std::span<const Row> rows) override;
  void lookUp(const Key& key, Digest& digest) override;
  void readRange(const Key& from, Digest& digest) override;
  [[nodiscard]] Answer totals() override;

 private:
  // Prepares a statement on first use, so that opening pays only for what the first query needs.
  bennu::PreparedStatement& prepared(std::optional<bennu::PreparedStatement>& slot,
                                     std::string_view sql);

  bennu::Connection connection_;
  bennu::Statement statement_;
  std::optional<bennu::PreparedStatement> upsert_;
  std::optional<bennu::PreparedStatement> lookup_;
  std::optional<bennu::PreparedStatement> range_;
};

}  // namespace bench::web_metrics
