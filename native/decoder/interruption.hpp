// Lets Ctrl-C stop every thread in the middle of a sentence, which wide settings can make long.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "support/python.hpp"

namespace tensaku {

// Made by the thread that came from Python, since no other sees signals.
class Interruption {
 public:
  struct Stopped {};

  // After Ctrl-C, throws Python's exception in that thread, and Stopped in the others.
  void check() {
    if (is_stopped_) throw Stopped{};
    if (std::this_thread::get_id() != caller_ || Clock::now() < due_) return;
    due_ = Clock::now() + kInterval;
    try {
      check_interrupt();
    } catch (...) {
      is_stopped_ = true;
      throw;
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{50};

  const std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point due_ = Clock::now() + kInterval;
  std::atomic<bool> is_stopped_{false};
};

}  // namespace tensaku
