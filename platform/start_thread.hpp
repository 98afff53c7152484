#pragma once

#include <system_error>
#include <thread>
#include <utility>

#include "crownhead/platform/errors.hpp"

namespace crownhead {

/// Throws LimitExceeded if the system will not start it.
template <class Work>
[[nodiscard]] std::jthread start_thread(Work work) {
  try {
    return std::jthread(std::move(work));
  } catch (const std::system_error& fault) {
    throw LimitExceeded("cannot start a thread: " + fault.code().message() +
                        "; ask for fewer threads, or raise the limit on memory or on processes");
  }
}

}  // namespace crownhead
