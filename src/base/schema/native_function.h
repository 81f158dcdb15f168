// A function that CREATE FUNCTION has defined.
#pragma once

#include <string>
#include <vector>

#include "base/types/value.h"

namespace bennu {

struct NativeFunction {
  // Each value is NULL if it was not given.
  struct Parameter {
    DataType type;
    bool isConstant = false;
    Value defaultValue;
    Value lowest;
    Value highest;
  };

  std::string name;
  std::vector<Parameter> parameters;
  DataType result;
  std::string symbol;
  std::string library;  // A file in the folder that FunctionPath names.
};

}  // namespace bennu
