#include "platform/signals.hpp"

#include <atomic>

#include "platform/windows/system.hpp"

namespace crownhead {
namespace {

HANDLE request_to_end = nullptr;

/// Runs in a thread of its own. A request that it does not take ends the process.
BOOL WINAPI take_first_request(DWORD /*kind*/) {
  static std::atomic<bool> taken = false;
  return taken.exchange(true) ? FALSE : ::SetEvent(request_to_end);
}

}  // namespace

// Windows has neither signal: such a write fails, with a message.
void end_with_closed_pipe() {}
void outlive_file_size_limit() {}

void hold_requests_to_end() {
  request_to_end = ::CreateEventW(nullptr, TRUE, FALSE, nullptr);
  ::SetConsoleCtrlHandler(take_first_request, TRUE);
}

void wait_for_request_to_end() { ::WaitForSingleObject(request_to_end, INFINITE); }

}  // namespace crownhead
