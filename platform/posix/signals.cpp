#include "platform/signals.hpp"

#include <csignal>
#include <initializer_list>

namespace crownhead {
namespace {

sigset_t requests_to_end() {
  sigset_t requests;
  sigemptyset(&requests);
  for (const int request : {SIGINT, SIGTERM}) sigaddset(&requests, request);
  return requests;
}

}  // namespace

void end_with_closed_pipe() { std::signal(SIGPIPE, SIG_DFL); }

void outlive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

void hold_requests_to_end() {
  const sigset_t requests = requests_to_end();
  ::pthread_sigmask(SIG_BLOCK, &requests, nullptr);
}

void wait_for_request_to_end() {
  const sigset_t requests = requests_to_end();
  int received = 0;
  ::sigwait(&requests, &received);
  ::pthread_sigmask(SIG_UNBLOCK, &requests, nullptr);
}

}  // namespace crownhead
