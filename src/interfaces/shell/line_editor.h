#pragma once

#include "interfaces/shell/completion.h"

#include <histedit.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bennu::shell {

// Reads lines from the terminal through libedit, and keeps their history in a file.
class LineEditor {
 public:
  using Completer = std::function<Completion(std::string_view lineSoFar)>;

  explicit LineEditor(Completer completer);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  // Reads a line, including its line break. Returns nothing at the end of the input or after an
  // interrupt.
  [[nodiscard]] std::optional<std::string> read(std::string prompt);
  // Adds `entry` to the history, and saves the history file.
  void remember(const std::string& entry);
  // Returns the history, oldest entry first.
  [[nodiscard]] std::vector<std::string> entries() const;

 private:
  static LineEditor& of(EditLine* editor);
  static char* promptOf(EditLine* editor);
  static unsigned char onTab(EditLine* editor, int key);
  unsigned char completeWord();

  Completer completer_;
  std::string historyPath_;
  std::string prompt_;
  History* history_;
  EditLine* editor_ = nullptr;
};

}  // namespace bennu::shell
