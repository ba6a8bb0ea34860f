// A parallel loop that carries exceptions to its caller and stops on Ctrl-C.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "support/python.hpp"

namespace tensaku {

// Calls body(index, worker) for each index below `count`, handing indices out in rising order.
// `worker` is below `threads`, for scratch space; the caller is worker 0. The GIL is released
// meanwhile, if it was held. After an exception or Ctrl-C no further index starts, and the first
// exception is thrown once the running ones have finished.
template <class Body>
void parallel_for(std::size_t count, std::size_t threads, Body&& body) {
  using Clock = std::chrono::steady_clock;
  std::atomic<std::size_t> next{0};
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto fail = [&] {
    next = count;
    const std::lock_guard<std::mutex> lock(failure_mutex);
    if (!failure) failure = std::current_exception();
  };
  const auto work = [&](std::size_t worker) {
    try {
      auto checked = Clock::now();
      for (std::size_t index = next++; index < count; index = next++) {
        body(index, worker);
        if (worker == 0 && Clock::now() - checked > std::chrono::milliseconds(50)) {
          check_interrupt();
          checked = Clock::now();
        }
      }
    } catch (...) {
      fail();
    }
  };
  {
    std::optional<nb::gil_scoped_release> released;
    if (PyGILState_Check()) released.emplace();
    std::vector<std::thread> pool;
    try {
      for (std::size_t worker = 1; worker < std::min(threads, count); ++worker) {
        pool.emplace_back(work, worker);
      }
    } catch (...) {
      fail();
    }
    work(0);
    for (std::thread& thread : pool) thread.join();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tensaku
