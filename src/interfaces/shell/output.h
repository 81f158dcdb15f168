// Standard output and standard error, with the file that !record copies them to.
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

  // `settings` must outlive it.
  explicit Output(const Settings& settings);

  [[nodiscard]] bool isTerminal() const { return isTerminal_; }
  // The columns that a table may take, or zero for any number.
  [[nodiscard]] std::size_t width() const;

  // These throw std::system_error if the write fails.
  void write(std::string_view text, Style style = Style::Plain);
  void flush();
  // A line of standard error. It escapes control characters, as messages quote names and values.
  void report(std::string_view line, Style style = Style::Plain);

  // Draws a bar on standard error, if that is a terminal and the statement has printed nothing yet.
  void showProgress(const Progress& progress);
  void startStatement() { mayShowProgress_ = true; }
  void endProgress();

  [[nodiscard]] bool isRecording() const { return record_.is_open(); }
  void startRecording(const std::string& path);
  void stopRecording();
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
