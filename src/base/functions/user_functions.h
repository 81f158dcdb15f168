// The functions that a program has added to one open database.
#pragma once

#include <bennu/function.h>
#include <bennu/native_function.h>

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/functions/registry.h"

namespace bennu {

// Thread-safe. What it returns lasts as long as it does.
class UserFunctions {
 public:
  // Native functions come from `folder` alone.
  explicit UserFunctions(std::optional<std::filesystem::path> folder)
      : folder_(std::move(folder)) {}

  [[nodiscard]] const std::optional<std::filesystem::path>& folder() const { return folder_; }

  // Both throw 6002 if a function has been added under this name.
  void add(const std::string& name, detail::ScalarDefinition definition, Determinism determinism);
  void add(const std::string& name, detail::AggregateDefinition definition);

  // Null if there is none.
  [[nodiscard]] const ScalarFunction* findScalar(std::string_view name) const;
  [[nodiscard]] const AggregateFunction* findAggregate(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;

  // Loads the library if need be. Throws 103, and names it, if that or the symbol is missing.
  [[nodiscard]] BennuFunction* load(const std::string& library, const std::string& symbol) const;

 private:
  void requireFree(const std::string& name) const;

  std::optional<std::filesystem::path> folder_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<void>> libraries_;
  FunctionRegistry registry_;
};

// Calls the function that `load` gives, which it asks for only once there is a row.
[[nodiscard]] ScalarFunction nativeScalar(const std::string& name, std::vector<DataType> parameters,
                                          DataType result, std::function<BennuFunction*()> load);

}  // namespace bennu
