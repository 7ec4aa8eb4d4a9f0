#pragma once

#include <string>
#include <string_view>

#include "polyhive/options.hpp"

namespace polyhive::cli {

class ProgressLine;

/// Buffered output that notices every failed write, and gives up a blocked one on Ctrl-C. Both throw Failure.
/// What has not been flushed is lost.
class Stream {
 public:
  Stream(int descriptor, CancellationToken interruption);

  void write(std::string_view text);
  void flush();

  /// Lets writes go on if Ctrl-C has already been pressed. Pressing it again ends the program.
  void overlook_interruption();

  /// Whether what is written stays out of sight, and cannot come out on a terminal through a pipe.
  bool is_file() const;
  bool is_terminal() const { return is_terminal_; }

  bool allows_progress = true;
  ProgressLine* progress = nullptr;  ///< Set by a ProgressLine while it lives.

 private:
  void write_buffer();

  int descriptor_;
  bool is_terminal_;
  CancellationToken interruption_;
  std::string buffer_;
};

}  // namespace polyhive::cli
