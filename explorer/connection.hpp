#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <span>
#include <stop_token>
#include <string>

namespace crownhead::explorer {

/// A client's socket, with a limit on the bytes and the time that a request may take. cpp-httplib limits each single
/// read, but neither their number nor the length of the headers. Closes the socket.
class Connection {
 public:
  enum class Overrun : std::uint8_t { none, bytes, time };

  Connection(int socket, std::chrono::milliseconds transfer_time, std::stop_token stop)
      : socket_(socket), transfer_time_(transfer_time), stop_(std::move(stop)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Waits a few seconds for a request to begin, and starts its clock.
  [[nodiscard]] bool await_request();
  /// How many more bytes may be read.
  void allow(std::size_t bytes) { allowance_ = bytes; }
  [[nodiscard]] std::size_t allowance() const { return allowance_; }
  [[nodiscard]] Overrun overrun() const { return overrun_; }

  /// The number of bytes read; 0 at the end, past a limit, or on an error.
  [[nodiscard]] std::size_t read(std::span<char> into);
  void write(std::string_view bytes) { reply_ += bytes; }
  /// Sends all that was written.
  [[nodiscard]] bool flush();
  /// Discards what the client is still sending. Closing on unread bytes would reset it before it reads the reply.
  void drain();

 private:
  using Time = std::chrono::steady_clock::time_point;

  [[nodiscard]] bool await(short event, Time until) const;
  [[nodiscard]] bool fill(Time until);

  int socket_;
  std::chrono::milliseconds transfer_time_;
  std::stop_token stop_;
  Time deadline_;
  std::size_t allowance_ = 0;
  Overrun overrun_ = Overrun::none;
  std::array<char, 4096> buffer_{};
  std::span<char> unread_;
  std::string reply_;
};

}  // namespace crownhead::explorer
