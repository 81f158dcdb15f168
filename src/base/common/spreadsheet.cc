#include <bennu/spreadsheet.h>
#include <re2/re2.h>

#include "base/common/text.h"

namespace bennu {

bool needsFormulaGuard(std::string_view text) {
  static const LazyRE2 number = {R"([-+](\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?)"};
  static const LazyRE2 telephone = {R"(\+[\d(][\d ().-]*)"};
  static const LazyRE2 handle = {R"(@[\pL\pN_][\pL\pM\pN_.-]*)"};

  // A spreadsheet skips tabs and line breaks at the start of a field.
  text = text::trimLeft(text::trimLeft(text, "'"), "\t\r\n");
  if (text.starts_with('=')) return true;
  if (text.size() < 2 || (text.front() != '+' && text.front() != '-' && text.front() != '@'))
    return false;
  return !RE2::FullMatch(text, *number) && !RE2::FullMatch(text, *telephone) &&
         !RE2::FullMatch(text, *handle);
}

}  // namespace bennu
