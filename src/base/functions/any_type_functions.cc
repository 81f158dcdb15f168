// Functions and internal operators that accept values of any type.

#include "base/common/error.h"
#include "base/common/hash.h"
#include "base/functions/generic_function.h"
#include "base/functions/operator_names.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"
#include "base/types/array_value.h"
#include "base/types/key_codec.h"
#include "base/types/representation.h"
#include "base/types/row_order.h"

namespace bennu {
namespace {

using Parameters = std::optional<std::vector<DataType>>;

Parameters asTheyAre(TypeList types) { return std::vector(types.begin(), types.end()); }

Parameters allAlike(TypeList types) {
  const std::optional<DataType> widest = widestOf(types);
  if (types.empty() || !widest || widest->id == TypeId::Json) return std::nullopt;
  return std::vector(types.size(), *widest);
}

// Implements GREATEST, for which `sign` is 1, and LEAST, for which `sign` is -1.
class ExtremeArgument final : public ScalarKernel {
 public:
  ExtremeArgument(int sign, bool skipsNulls) : sign_(sign), skipsNulls_(skipsNulls) {}

  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    withPhysical(out.physical(), [&]<typename T>() {
      for (std::size_t row = 0; row < count; ++row) {
        const Vector* best = arguments.data();
        for (const Vector& each : arguments.subspan(1)) {
          if (skipsNulls_ ? each.isNull(row) : best->isNull(row)) continue;
          if (best->isNull(row) || each.isNull(row) ||
              sign_ * compareValues(each, row, *best, row) > 0)
            best = &each;
        }
        out.data<T>()[row] = best->at<T>(row);
        if (best->isNull(row)) out.setNull(row);
      }
    });
  }

 private:
  int sign_;
  bool skipsNulls_;
};

// Implements null-safe equality, in which NULL equals NULL.
class SameValue final : public ScalarKernel {
 public:
  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    for (std::size_t row = 0; row < count; ++row) {
      out.data<std::int64_t>()[row] = compareValues(arguments[0], row, arguments[1], row) == 0;
    }
  }
};

class Representation final : public ScalarKernel {
 public:
  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    for (std::size_t row = 0; row < count; ++row)
      out.data<std::int64_t>()[row] =
          arguments[0].isNull(row) ? 0 : representationOf(arguments[0], row);
  }
};

// Maps a row to a number in [0, 100) for TABLESAMPLE. The number depends only on the row's key.
Value positionInSample(std::span<const Value> key, TypeList types) {
  std::string bytes;
  for (std::size_t i = 0; i < key.size(); ++i)
    appendKeyPart(bytes, arrays::partFor(types[i]), key[i]);
  return Value(static_cast<double>(hashBytes(bytes) >> 16) * 0x1p-48 * 100);
}

void addOperators(FunctionRegistry& registry) {
  registry.add(ScalarFunction{
      .info = {.name = std::string(operators::representation),
               .resultType = [](TypeList) { return DataType(TypeId::BigInt); }},
      .generic = GenericSignature{"", asTheyAre,
                                  [](TypeList) { return std::make_unique<Representation>(); }}});
  registry.add(ScalarFunction{
      .info = {.name = std::string(operators::same),
               .resultType = [](TypeList) { return DataType(TypeId::Boolean); }},
      .generic =
          GenericSignature{"", asTheyAre, [](TypeList) { return std::make_unique<SameValue>(); }}});
  registry.add(rowByRow({.name = std::string(operators::samplePosition),
                         .resultType = [](TypeList) { return DataType(TypeId::Double); }},
                        "", asTheyAre, positionInSample));
  registry.add(scalar({std::string(operators::require)},
                      [](std::optional<bool> holds, std::int64_t code, std::string_view message) {
                        if (holds != true) fail(static_cast<ErrorCode>(code), "{}", message);
                        return true;
                      }));
  registry.add(scalar({std::string(operators::isOneRow)}, [](std::int64_t rows) {
    if (rows > 1)
      fail(ErrorCode::SeveralRows, "A subquery that stands for one value gave several rows.");
    return true;
  }));
}

}  // namespace

void addExtreme(FunctionRegistry& registry, const char* name, const char* summary, int sign,
                bool skipsNulls) {
  const GenericSignature signature{"T, ...", allAlike, [=](TypeList) {
                                     return std::make_unique<ExtremeArgument>(sign, skipsNulls);
                                   }};
  registry.add(ScalarFunction{.info = {name, summary, Volatility::Immutable, typeOfFirst},
                              .generic = signature});
}

void addAnyTypeFunctions(FunctionRegistry& registry) {
  addOperators(registry);
  addExtreme(registry, "GREATEST", "The greatest argument, or NULL if any is.", 1, false);
  addExtreme(registry, "LEAST", "The least argument, or NULL if any is.", -1, false);

  registry.add(rowByRow(
      {"INVERT", "The value itself. To sort the other way, write DESC.", Volatility::Immutable,
       typeOfFirst},
      "T", [](TypeList types) { return types.size() == 1 ? asTheyAre(types) : std::nullopt; },
      [](std::span<const Value> arguments, TypeList) { return arguments[0]; }));
}

}  // namespace bennu
