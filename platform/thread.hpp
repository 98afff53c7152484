#pragma once

#include <system_error>
#include <thread>
#include <utility>

#include "crownhead/platform/errors.hpp"

namespace crownhead {

/// A thread that is waited for when the object goes, since not every standard library has std::jthread.
class Thread {
 public:
  /// Throws LimitExceeded if the system will not start it.
  template <class Work>
  explicit Thread(Work work) {
    try {
      thread_ = std::thread(std::move(work));
    } catch (const std::system_error& fault) {
      throw LimitExceeded("cannot start a thread: " + fault.code().message() +
                          "; ask for fewer threads, or raise the limit on memory or on processes");
    }
  }
  Thread(Thread&&) noexcept = default;
  ~Thread() {
    if (thread_.joinable()) thread_.join();
  }

 private:
  std::thread thread_;
};

}  // namespace crownhead
