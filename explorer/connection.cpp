#include "explorer/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace crownhead::explorer {
namespace {

constexpr std::chrono::seconds idle_time{5};
constexpr std::chrono::seconds drain_time{1};
constexpr int stop_check_milliseconds = 100;

std::chrono::steady_clock::time_point time_now() { return std::chrono::steady_clock::now(); }

}  // namespace

Connection::~Connection() { ::close(socket_); }

bool Connection::await(short event, Time until) const {
  pollfd watched{socket_, event, 0};
  while (time_now() < until && !stop_.stop_requested()) {
    if (::poll(&watched, 1, stop_check_milliseconds) > 0) return true;
  }
  return false;
}

bool Connection::fill(Time until) {
  if (!unread_.empty()) return true;
  if (!await(POLLIN, until)) return false;
  const ssize_t count = ::recv(socket_, buffer_.data(), buffer_.size(), MSG_DONTWAIT);
  unread_ = std::span(buffer_).first(std::max<ssize_t>(count, 0));
  return !unread_.empty();
}

bool Connection::await_request() {
  const bool begun = fill(time_now() + idle_time);
  deadline_ = time_now() + transfer_time_;
  return begun;
}

std::size_t Connection::read(std::span<char> into) {
  if (allowance_ == 0) {
    overrun_ = Overrun::bytes;
    return 0;
  }
  if (!fill(deadline_)) {
    if (time_now() >= deadline_) overrun_ = Overrun::time;
    return 0;
  }
  const std::size_t count = std::min({into.size(), unread_.size(), allowance_});
  std::copy_n(unread_.begin(), count, into.begin());
  unread_ = unread_.subspan(count);
  allowance_ -= count;
  return count;
}

bool Connection::flush() {
  const std::string reply = std::exchange(reply_, {});
  const Time until = time_now() + transfer_time_;
  for (std::string_view rest = reply; !rest.empty();) {
    const ssize_t count = ::send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) {
      rest.remove_prefix(count);
    } else if ((errno != EAGAIN && errno != EINTR) || !await(POLLOUT, until)) {
      return false;
    }
  }
  return true;
}

void Connection::drain() {
  ::shutdown(socket_, SHUT_WR);
  for (const Time until = time_now() + drain_time; fill(until);) unread_ = {};
}

}  // namespace crownhead::explorer
