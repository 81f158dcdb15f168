#include "base/functions/user_functions.h"

#include <dlfcn.h>

#include <algorithm>
#include <utility>

#include "base/common/error.h"
#include "base/common/limits.h"
#include "base/common/overloaded.h"
#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/cast.h"
#include "base/types/decimal_math.h"
#include "base/types/value_text.h"

namespace bennu {
namespace {

using Argument = detail::Datum<std::string_view>;

DataType typeOf(int jdbcNumber) {
  return std::ranges::find(allTypes(), jdbcNumber, &NamedType::jdbcNumber)->type;
}

std::vector<DataType> parametersOf(const detail::Signature& signature) {
  std::vector<DataType> types;
  for (const int parameter : signature.parameters) types.push_back(typeOf(parameter));
  return types;
}

// Runs user code, and converts any exception other than an SQLException to FunctionFailed, so that
// the exception fails only the statement.
template <typename Work>
void guarded(const std::string& name, const Work& work) {
  try {
    work();
  } catch (const SQLException&) {
    throw;
  } catch (const Arena::LimitReached&) {
    throw;
  } catch (const std::exception& error) {
    fail(ErrorCode::FunctionFailed, "The function {} failed: {}", name, error.what());
  } catch (...) {
    fail(ErrorCode::FunctionFailed, "The function {} failed.", name);
  }
}

// Reads one row into `arguments`. Returns false if an argument is NULL and its parameter does not
// accept NULL.
bool readRow(const detail::Signature& signature, std::span<const Vector> columns, std::size_t row,
             std::vector<Argument>& arguments) {
  arguments.resize(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].isNull(row) && !signature.takesNull[i]) return false;
    withPhysical(columns[i].physical, [&]<typename T>() {
      arguments[i] = columns[i].isNull(row) ? Argument() : Argument(columns[i].at<T>(row));
    });
  }
  return true;
}

void requireValid(const std::string& name, std::string_view bytes, const DataType& type) {
  limits::requireValueSize(bytes.size());
  if (type.isBinary() || text::isValidUtf8(bytes)) return;
  fail(ErrorCode::FunctionFailed, "The function {} gave text that is not UTF-8.", name);
}

void writeResult(const std::string& name, const detail::FunctionResult& result,
                 const DataType& type, VectorBuffer& out, std::size_t row) {
  std::visit(Overloaded{[&](std::monostate) { out.setNull(row); },
                        [&](const Decimal& value) { out.set(row, decimal::withinLimits(value)); },
                        [&](const Timestamp& value) {
                          out.set(row, calendar::fromNanos(calendar::toNanos(value)));
                        },
                        [&](const std::string& bytes) {
                          requireValid(name, bytes, type);
                          out.set(row, std::string_view(bytes));
                        },
                        [&](auto number) { out.set(row, number); }},
             result);
}

template <typename Definition>
struct Named {
  std::string name;
  Definition definition;
  DataType result = typeOf(definition.signature.result);
};

class UserKernel final : public ScalarKernel {
 public:
  explicit UserKernel(const Named<detail::ScalarDefinition>& function) : function_(function) {}

  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    const auto& [signature, call] = function_.definition;
    out.reset(count);
    guarded(function_.name, [&] {
      for (std::size_t row = 0; row < count; ++row) {
        writeResult(
            function_.name,
            readRow(signature, arguments, row, row_) ? call(row_) : detail::FunctionResult(),
            function_.result, out, row);
      }
    });
  }

 private:
  const Named<detail::ScalarDefinition>& function_;
  std::vector<Argument> row_;
};

class UserAccumulator final : public Accumulator {
 public:
  explicit UserAccumulator(const Named<detail::AggregateDefinition>& function)
      : function_(function) {}

  void grow(std::size_t groups) override {
    guarded(function_.name, [&] {
      while (states_.size() < groups) states_.push_back(function_.definition.start());
    });
  }

  void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) override {
    guarded(function_.name, [&] {
      for (std::size_t row = 0; row < groups.size(); ++row) {
        if (readRow(function_.definition.signature, arguments, row, row_))
          states_[groups[row]]->add(row_);
      }
    });
  }

  void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) override {
    add(arguments, std::vector(count, group));
  }

  void merge(const Accumulator& other, std::span<const RowIndex> from,
             std::span<const RowIndex> to) override {
    const auto& source = static_cast<const UserAccumulator&>(other).states_;
    guarded(function_.name, [&] {
      for (std::size_t i = 0; i < from.size(); ++i) states_[to[i]]->merge(*source[from[i]]);
    });
  }

  void finish(std::size_t first, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    guarded(function_.name, [&] {
      for (std::size_t row = 0; row < count; ++row)
        writeResult(function_.name, states_[first + row]->finish(), function_.result, out, row);
    });
  }

  [[nodiscard]] std::size_t bytesHeld() const override {
    return states_.size() * (function_.definition.stateBytes + 2 * sizeof(void*));
  }

 private:
  const Named<detail::AggregateDefinition>& function_;
  std::vector<std::unique_ptr<detail::AggregateState>> states_;
  std::vector<Argument> row_;
};

class NativeKernel final : public ScalarKernel {
 public:
  NativeKernel(std::string name, std::vector<DataType> parameters, DataType result,
               BennuFunction* function)
      : name_(std::move(name)),
        parameters_(std::move(parameters)),
        result_(result),
        function_(function),
        texts_(parameters_.size()),
        row_(parameters_.size()) {}

  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t i = 0; i < row_.size(); ++i) row_[i] = toNative(arguments[i], row, i);
      BennuValue result{};
      int status = 0;
      guarded(name_, [&] { status = function_(row_.data(), row_.size(), &result); });
      if (status != 0)
        fail(ErrorCode::FunctionFailed, "The function {} failed with status {}: {}", name_, status,
             bytesOf(result));
      out.setValue(row, result.isNull ? Value() : fromNative(result));
    }
  }

 private:
  static std::string_view bytesOf(const BennuValue& value) {
    return value.bytes ? std::string_view(value.bytes, value.size) : "";
  }

  BennuValue toNative(const Vector& column, std::size_t row, std::size_t parameter) {
    if (column.isNull(row)) return {.isNull = 1};
    if (column.physical == Physical::Int64) return {.integer = column.at<std::int64_t>(row)};
    if (column.physical == Physical::Double) return {.real = column.at<double>(row)};
    if (column.physical != Physical::Bytes)
      texts_[parameter] = toText(column.valueAt(row), parameters_[parameter]);
    const std::string_view bytes =
        column.physical == Physical::Bytes ? column.at<std::string_view>(row) : texts_[parameter];
    return {.bytes = bytes.data(), .size = bytes.size()};
  }

  // Converts a native result, and checks it as if it were stored in a column of the result type.
  [[nodiscard]] Value fromNative(const BennuValue& value) const {
    const auto stored = [&](TypeId from, const Value& given) {
      return applyCast({from, result_, CastMode::Assignment, name_ + "()"}, given);
    };
    if (result_.id == TypeId::Boolean) return Value::boolean(value.integer != 0);
    if (result_.physical() == Physical::Int64) return stored(TypeId::BigInt, Value(value.integer));
    if (result_.isFloating()) return stored(TypeId::Double, Value(value.real));
    requireValid(name_, bytesOf(value), result_);
    if (result_.id == TypeId::Decimal)
      return stored(TypeId::Decimal, Value(Decimal(bytesOf(value))));
    return stored(result_.isBinary() ? TypeId::Varbinary : TypeId::Varchar, Value(bytesOf(value)));
  }

  std::string name_;
  std::vector<DataType> parameters_;
  DataType result_;
  BennuFunction* function_;
  std::vector<std::string> texts_;
  std::vector<BennuValue> row_;
};

}  // namespace

void UserFunctions::requireFree(const std::string& name) const {
  if (registry_.findScalar(name).empty() && !registry_.findAggregate(name)) return;
  fail(ErrorCode::FunctionExists, "There is already a function {}.", name);
}

void UserFunctions::add(const std::string& name, detail::ScalarDefinition definition,
                        Determinism determinism) {
  const auto function =
      std::make_shared<const Named<detail::ScalarDefinition>>(name, std::move(definition));
  const std::scoped_lock lock(mutex_);
  requireFree(name);
  registry_.add(ScalarFunction{
      .info = {.name = name,
               .volatility = determinism == Determinism::Volatile ? Volatility::PerRow
                                                                  : Volatility::Immutable,
               .resultType = [function](TypeList) { return function->result; }},
      .parameters = parametersOf(function->definition.signature),
      .makeKernel = [function] { return std::make_unique<UserKernel>(*function); }});
}

void UserFunctions::add(const std::string& name, detail::AggregateDefinition definition) {
  if (definition.signature.parameters.empty())
    fail(ErrorCode::NotSupported, "The aggregate {} needs a parameter.", name);
  const auto function =
      std::make_shared<const Named<detail::AggregateDefinition>>(name, std::move(definition));
  const AggregateImplementation implementation{
      function->result, [function] { return std::make_unique<UserAccumulator>(*function); }};
  const std::scoped_lock lock(mutex_);
  requireFree(name);
  registry_.add(AggregateFunction{
      .name = name,
      .argumentCount = function->definition.signature.parameters.size(),
      .parameters = parametersOf(function->definition.signature),
      .implement = [implementation](TypeList) { return std::optional(implementation); }});
}

const ScalarFunction* UserFunctions::findScalar(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  const std::span<const ScalarFunction> signatures = registry_.findScalar(name);
  return signatures.empty() ? nullptr : signatures.data();
}

const AggregateFunction* UserFunctions::findAggregate(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  return registry_.findAggregate(name);
}

std::vector<std::string> UserFunctions::names() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [name, signatures] : registry_.scalars()) names.push_back(name);
  for (const auto& [name, aggregate] : registry_.aggregates()) names.push_back(name);
  return names;
}

BennuFunction* UserFunctions::load(const std::string& library, const std::string& symbol) const {
  if (library.empty() || library.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
    fail(ErrorCode::CannotOpen,
         "'{}' is not the name of a file. A library comes only from the folder FunctionPath.",
         text::excerpt(library));
  }
  if (!folder_)
    fail(ErrorCode::CannotOpen,
         "Cannot load the library {}: the database was opened with no FunctionPath.", library);

  const std::filesystem::path path = *folder_ / library;
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<void>& handle = libraries_[library];
  if (!handle) {
    void* opened = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!opened) {
      const char* reason = ::dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own.
      fail(ErrorCode::CannotOpen, "Cannot load the library {}: {}", library, reason);
    }
    handle = {opened, ::dlclose};
  }
  // dlsym also searches the library's dependencies, such as the C library, so check that the symbol
  // comes from the library itself.
  void* address = ::dlsym(handle.get(), symbol.c_str());
  std::error_code unknown;
  if (Dl_info home; !address || ::dladdr(address, &home) == 0 ||
                    !std::filesystem::equivalent(home.dli_fname, path, unknown)) {
    fail(ErrorCode::CannotOpen, "The library {} has no symbol '{}'.", library,
         text::excerpt(symbol));
  }
  return reinterpret_cast<BennuFunction*>(address);
}

ScalarFunction nativeScalar(const std::string& name, std::vector<DataType> parameters,
                            DataType result, std::function<BennuFunction*()> load) {
  ScalarFunction function{
      .info = {.name = name, .resultType = [result](TypeList) { return result; }},
      .parameters = std::move(parameters)};
  function.makeKernel = [name, types = function.parameters, result, load = std::move(load)] {
    return std::make_unique<NativeKernel>(name, types, result, load());
  };
  return function;
}

}  // namespace bennu
