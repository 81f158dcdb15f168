// The user-defined functions that an application has added to one open database.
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

// This class is thread-safe. The pointers that it returns stay valid as long as the object lives.
class UserFunctions {
 public:
  // Libraries of native functions are loaded only from `folder`.
  explicit UserFunctions(std::optional<std::filesystem::path> folder)
      : folder_(std::move(folder)) {}

  [[nodiscard]] const std::optional<std::filesystem::path>& folder() const { return folder_; }

  // Both overloads throw FunctionExists if a function has already been added under this name.
  void add(const std::string& name, detail::ScalarDefinition definition, Determinism determinism);
  void add(const std::string& name, detail::AggregateDefinition definition);

  // Both find functions return null if there is no such function.
  [[nodiscard]] const ScalarFunction* findScalar(std::string_view name) const;
  [[nodiscard]] const AggregateFunction* findAggregate(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;

  // Returns the function `symbol`, and loads `library` on first use. Throws CannotOpen, with a
  // message that names the library, if the library or the symbol is missing.
  [[nodiscard]] BennuFunction* load(const std::string& library, const std::string& symbol) const;

 private:
  void requireFree(const std::string& name) const;

  std::optional<std::filesystem::path> folder_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<void>> libraries_;
  FunctionRegistry registry_;
};

// Makes a scalar function that calls the native function that `load` returns. `load` is not called
// until there is a row to evaluate.
[[nodiscard]] ScalarFunction nativeScalar(const std::string& name, std::vector<DataType> parameters,
                                          DataType result, std::function<BennuFunction*()> load);

}  // namespace bennu
