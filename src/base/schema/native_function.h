// The catalog's description of a user-defined function, as declared by CREATE FUNCTION.
#pragma once

#include <string>
#include <vector>

#include "base/types/value.h"

namespace bennu {

struct NativeFunction {
  // A declared parameter. Its default and its limits are each NULL if the declaration omits them.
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
  std::string library;  // The shared library's file, in the folder that FunctionPath names.
};

}  // namespace bennu
