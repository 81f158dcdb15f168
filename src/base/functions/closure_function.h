#pragma once

#include <memory>
#include <utility>

#include "base/functions/scalar_function.h"

namespace bennu {

// Makes a function for a single call site in one statement, which is not added to any registry.
// `run` has the contract of ScalarKernel::run(), and each thread gets its own copy.
template <typename Run>
[[nodiscard]] std::shared_ptr<const ScalarFunction> closureFunction(ScalarInfo info, Run run) {
  class Kernel final : public ScalarKernel {
   public:
    explicit Kernel(Run run) : run_(std::move(run)) {}

    void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
      run_(arguments, count, out);
    }

   private:
    Run run_;
  };
  ScalarFunction function{.info = std::move(info)};
  function.makeKernel = [run = std::move(run)] { return std::make_unique<Kernel>(run); };
  return std::make_shared<const ScalarFunction>(std::move(function));
}

}  // namespace bennu
