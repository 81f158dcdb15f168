// Writes to standard output and standard error, and copies both to the file that !record names.
#pragma once

#include "interfaces/shell/settings.h"

#include <bennu/monitoring.h>

#include <fstream>
#include <string>
#include <string_view>

namespace bennu::shell {

class Output {
 public:
  enum class Style : std::uint8_t { Plain, Heading, Faint, Error };

  // `settings` must outlive this object.
  explicit Output(const Settings& settings);

  [[nodiscard]] bool isTerminal() const { return isTerminal_; }
  // Returns the maximum width of a table in terminal columns, or zero if there is no limit.
  [[nodiscard]] std::size_t width() const;

  // write() and flush() throw std::system_error if standard output cannot be written.
  void write(std::string_view text, Style style = Style::Plain);
  void flush();
  // Writes a line to standard error. Control characters are escaped, because messages quote names
  // and values.
  void report(std::string_view line, Style style = Style::Plain);

  // Draws a progress bar on standard error, if that is a terminal and the statement has not yet
  // printed anything.
  void showProgress(const Progress& progress);
  void startStatement() { mayShowProgress_ = true; }
  void endProgress();

  [[nodiscard]] bool isRecording() const { return record_.is_open(); }
  void startRecording(const std::string& path);
  void stopRecording();
  // Writes `text` only to the recording, if there is one.
  void record(std::string_view text);

 private:
  [[nodiscard]] std::string styled(std::string_view text, Style style, bool isTerminal) const;

  const Settings& settings_;
  bool isTerminal_;
  bool isErrorTerminal_;
  bool mayShowProgress_ = false;
  bool hasBar_ = false;
  std::ofstream record_;
};

}  // namespace bennu::shell
