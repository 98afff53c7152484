#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace crownhead::test {

struct HttpResponse {
  int status = 0;  ///< 0 if the server closed the connection instead
  std::string head;
  std::string body;

  [[nodiscard]] bool closes() const { return status == 0 || head.find("Connection: close") != std::string::npos; }
};

/// A connection to a port on loopback. It sends bytes as they are given, so that they can be wrong.
class HttpClient {
 public:
  explicit HttpClient(int port) : socket_(::socket(AF_INET, SOCK_STREAM, 0)) {
    const timeval patience{.tv_sec = 60};
    ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const sockaddr_in address{.sin_family = AF_INET,
                              .sin_port = htons(static_cast<std::uint16_t>(port)),
                              .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      ::close(socket_);
      throw std::runtime_error("cannot connect to port " + std::to_string(port));
    }
  }
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient() { ::close(socket_); }

  void send(std::string_view request) const { ::send(socket_, request.data(), request.size(), MSG_NOSIGNAL); }
  void stop_sending() const { ::shutdown(socket_, SHUT_WR); }

  HttpResponse ask(std::string_view request) {
    if (!request.empty()) send(request);
    while (unread_.find("\r\n\r\n") == std::string::npos) {
      if (!receive()) return {};
    }
    HttpResponse response{.head = take(unread_.find("\r\n\r\n") + 4)};
    constexpr std::string_view length_header = "Content-Length: ";
    const std::size_t at = response.head.find(length_header);
    const std::size_t length =
        at == std::string::npos ? 0 : std::stoul(response.head.substr(at + length_header.size()));
    while (unread_.size() < length) {
      if (!receive()) return {};
    }
    response.status = std::stoi(response.head.substr(response.head.find(' ')));
    response.body = take(length);
    return response;
  }

 private:
  bool receive() {
    std::array<char, 8192> buffer;
    const ssize_t count = ::recv(socket_, buffer.data(), buffer.size(), 0);
    if (count > 0) unread_.append(buffer.data(), count);
    return count > 0;
  }

  std::string take(std::size_t count) {
    std::string taken = unread_.substr(0, count);
    unread_.erase(0, count);
    return taken;
  }

  int socket_;
  std::string unread_;
};

/// Each of `headers` ends in CR LF. They get a Host unless they begin with one.
inline std::string head_lines(const std::string& headers) {
  return " HTTP/1.1\r\n" + (headers.starts_with("Host:") ? headers : "Host: localhost\r\n" + headers);
}

inline std::string get_request(const std::string& target, const std::string& headers = "") {
  return "GET " + target + head_lines(headers) + "\r\n";
}

inline std::string post_request(const std::string& target, const std::string& body, const std::string& headers = "") {
  return "POST " + target + head_lines(headers) + "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

}  // namespace crownhead::test
