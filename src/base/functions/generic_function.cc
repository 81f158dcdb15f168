#include "base/functions/generic_function.h"

namespace bennu {
namespace {

class RowByRow final : public ScalarKernel {
 public:
  RowByRow(RowBody body, TypeList types)
      : body_(std::move(body)), types_(types.begin(), types.end()), values_(types.size()) {}

  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t i = 0; i < values_.size(); ++i) {
        if (row == 0 || !arguments[i].isConstant()) values_[i] = arguments[i].valueAt(row);
      }
      out.setValue(row, body_(values_, types_));
    }
  }

 private:
  RowBody body_;
  std::vector<DataType> types_;
  std::vector<Value> values_;
};

}  // namespace

ScalarFunction rowByRow(ScalarInfo info, std::string parameterText, ParameterRule fit,
                        RowBody body) {
  const auto makeKernel = [body =
                               std::move(body)](TypeList types) -> std::unique_ptr<ScalarKernel> {
    return std::make_unique<RowByRow>(body, types);
  };
  return {.info = std::move(info),
          .generic = GenericSignature{std::move(parameterText), std::move(fit), makeKernel}};
}

std::optional<DataType> widestOf(TypeList types) {
  std::optional<DataType> widest = DataType();
  for (const DataType& type : types) {
    if (widest) widest = widerType(*widest, type);
  }
  return widest;
}

DataType typeOfFirst(TypeList types) { return types.front(); }

}  // namespace bennu
