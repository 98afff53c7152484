#include "explorer/server.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <algorithm>
#include <charconv>
#include <thread>

#include "explorer/api.hpp"
#include "explorer/connection.hpp"
#include "platform/text.hpp"

namespace crownhead::explorer {
namespace {

constexpr std::size_t max_head_bytes = std::size_t{32} << 10;
constexpr int requests_a_connection = 1000;

/// A connection as cpp-httplib reads and writes it.
class ConnectionStream : public httplib::Stream {
 public:
  ConnectionStream(Connection& connection, socket_t socket) : connection_(connection), socket_(socket) {}

  [[nodiscard]] bool is_readable() const override { return true; }
  [[nodiscard]] bool is_writable() const override { return true; }
  ssize_t read(char* into, size_t size) override { return static_cast<ssize_t>(connection_.read({into, size})); }
  ssize_t write(const char* bytes, size_t size) override {
    connection_.write({bytes, size});
    return static_cast<ssize_t>(size);
  }
  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}
  [[nodiscard]] socket_t socket() const override { return socket_; }

 private:
  Connection& connection_;
  socket_t socket_;
};

/// The request that this thread is serving. Handlers have no other way to reach its connection.
struct Exchange {
  Connection* connection = nullptr;
  bool head_read = false;
  bool last = false;

  /// After a request that was not read to its end, there is no telling where the next one begins.
  [[nodiscard]] bool ends_connection() const { return last || !head_read || connection->allowance() > 0; }
};
thread_local Exchange current_exchange;

bool is_loopback(const std::string& host) {
  in_addr address{};
  if (::inet_pton(AF_INET, host.c_str(), &address) == 1) return ntohl(address.s_addr) >> 24 == 127;
  return host == "localhost" || host == "::1" || host == "[::1]";
}

std::string without_port(const std::string& host) {
  return host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
}

std::optional<std::size_t> body_length(const httplib::Request& request) {
  const std::size_t given = request.get_header_value_count("Content-Length");
  if (given > 1 || request.has_header("Transfer-Encoding")) return std::nullopt;
  if (given == 0) return request.method == "POST" ? std::nullopt : std::optional<std::size_t>(0);
  const std::string text = request.get_header_value("Content-Length");
  std::size_t length = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), length);
  return fault == std::errc{} && end == text.data() + text.size() ? std::optional(length) : std::nullopt;
}

void deliver(Reply reply, httplib::Response& response) {
  response.status = reply.status;
  response.body = std::move(reply.body);
  response.set_header("Content-Type", reply.content_type);
  if (!reply.allow.empty()) response.set_header("Allow", reply.allow);
  if (reply.status == 503) response.set_header("Retry-After", "2");
}

/// For the requests that cpp-httplib itself could not read.
Reply unreadable_reply(int status) {
  const Connection::Overrun overrun = current_exchange.connection->overrun();
  if (status == 414) return error_reply(414, "too_large", "the address is too long");
  if (overrun == Connection::Overrun::time) return error_reply(408, "too_slow", "the request came too slowly");
  if (overrun == Connection::Overrun::bytes) {
    return error_reply(431, "too_large", fmt::format("the headers may have at most {} bytes", max_head_bytes));
  }
  return error_reply(400, "bad_request", "the request is not well-formed HTTP");
}

httplib::Headers standing_headers(const ServerOptions& options) {
  httplib::Headers headers{
      {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-cache"}};
  if (!options.allowed_origin.empty()) {
    headers.emplace("Access-Control-Allow-Origin", options.allowed_origin);
    headers.emplace("Access-Control-Allow-Headers", "Content-Type");
  }
  return headers;
}

ServerOptions checked(ServerOptions options) {
  if (options.port < 0 || options.port > 65535) throw InvalidInput("a port is a number from 0 to 65535");
  if (options.host.empty()) throw InvalidInput("the address to listen on is empty");
  if (options.connections < 1) throw InvalidInput("a server needs room for at least one connection");
  if (std::ranges::any_of(options.allowed_origin, [](char c) { return c <= ' ' || c > '~'; })) {
    throw InvalidInput(fmt::format("{} is not an origin such as https://example.org", excerpt(options.allowed_origin)));
  }
  return options;
}

CollectionOptions stopped_by(CollectionOptions tables, std::stop_token stop) {
  tables.on_demand.generate.stop = std::move(stop);
  return tables;
}

}  // namespace

class Server::Listener : private httplib::Server {
 public:
  Listener(CollectionOptions tables, ServerOptions options)
      : options_(checked(std::move(options))), collection_(stopped_by(std::move(tables), stop_.get_token())) {
    new_task_queue = [this] { return new httplib::ThreadPool(options_.connections); };
    set_default_headers(standing_headers(options_));
    set_keep_alive_max_count(requests_a_connection);
    set_tcp_nodelay(true);
    add_handlers();
    bind();
    thread_ = std::thread([this] {
      listen_after_bind();
      ended_ = true;
    });
    // Until then, stop() would do nothing.
    while (!is_running() && !ended_) std::this_thread::yield();
  }
  ~Listener() override {
    stop_.request_stop();
    stop();
    thread_.join();
  }

  [[nodiscard]] const ServerOptions& options() const { return options_; }

 private:
  void bind() {
    // The library's own choice, SO_REUSEPORT, would let a second server share the port unnoticed.
    set_socket_options([](socket_t socket) {
      const int on = 1;
      ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    const int wanted = options_.port;
    if (wanted == 0) options_.port = bind_to_any_port(options_.host);
    if (wanted == 0 ? options_.port < 0 : !bind_to_port(options_.host, wanted)) {
      throw StorageError(fmt::format("cannot listen on port {} of {}; it is in use, or not an address of this machine",
                                     wanted, excerpt(options_.host)));
    }
    ::listen(svr_sock_, SOMAXCONN);  // the library's queue of 5 stalls a burst of clients
  }

  void add_handlers() {
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      if (std::optional<Reply> refused = refusal(request)) {
        deliver(std::move(*refused), response);
      } else if (request.method == "OPTIONS" && !options_.allowed_origin.empty()) {
        response.status = 204;
      } else if (request.method != "POST") {
        deliver(answer(request), response);
      } else {
        return HandlerResponse::Unhandled;  // so that the body is read
      }
      return HandlerResponse::Handled;
    });
    Post(".*",
         [this](const httplib::Request& request, httplib::Response& response) { deliver(answer(request), response); });
    set_error_handler(HandlerWithResponse([](const httplib::Request&, httplib::Response& response) {
      if (response.body.empty()) deliver(unreadable_reply(response.status), response);
      return HandlerResponse::Handled;
    }));
    set_post_routing_handler([](const httplib::Request&, httplib::Response& response) {
      if (!current_exchange.ends_connection()) return;
      response.headers.erase("Keep-Alive");
      response.headers.erase("Connection");
      response.set_header("Connection", "close");
    });
  }

  [[nodiscard]] std::optional<Reply> refusal(const httplib::Request& request) const {
    // Another site's page can reach loopback through the visitor's browser, even under a name of its own.
    if (is_loopback(options_.host) && request.has_header("Host") &&
        !is_loopback(without_port(request.get_header_value("Host")))) {
      return error_reply(403, "forbidden", "this server answers only to localhost; see crownhead serve --host");
    }
    if (options_.allowed_origin.empty() && request.get_header_value("Sec-Fetch-Site") == "cross-site" &&
        request.get_header_value("Sec-Fetch-Dest") != "document") {
      return error_reply(403, "forbidden", "other sites may not call this server; see crownhead serve --allow-origin");
    }
    const std::optional<std::size_t> length = body_length(request);
    if (!length) return error_reply(411, "bad_request", "a body needs one Content-Length, and cannot be chunked");
    if (*length > max_body_bytes) {
      return error_reply(413, "too_large", fmt::format("a body may have at most {} bytes", max_body_bytes));
    }
    if (request.has_header("Content-Encoding")) return error_reply(415, "bad_request", "a body cannot be compressed");
    return std::nullopt;
  }

  Reply answer(const httplib::Request& request) {
    return respond(collection_,
                   {request.method, request.path, request.params, request.body, Clock::now() + options_.answer_time});
  }

  static void after_head(httplib::Request& request) {
    current_exchange.head_read = true;
    current_exchange.connection->allow(body_length(request).value_or(max_body_bytes));
    request.headers.erase("Content-Type");     // a body is JSON, though curl calls it a form
    request.headers.erase("Accept-Encoding");  // the library's Brotli takes far longer than any answer
    request.ranges.clear();
  }

  bool process_and_close_socket(socket_t socket) override {
    Connection connection(socket, options_.transfer_time, stop_.get_token());
    ConnectionStream stream(connection, socket);
    for (int count = 1; connection.await_request(); ++count) {
      current_exchange = {.connection = &connection, .last = count == requests_a_connection};
      connection.allow(max_head_bytes);
      bool closed = false;
      const bool answered = process_request(stream, current_exchange.last, closed, after_head);
      if (!connection.flush() || !answered) break;
      if (closed || current_exchange.ends_connection()) {
        connection.drain();
        break;
      }
    }
    current_exchange = {};
    return true;
  }

  ServerOptions options_;
  std::stop_source stop_;
  Collection collection_;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

Server::Server(CollectionOptions tables, ServerOptions options)
    : listener_(std::make_unique<Listener>(std::move(tables), std::move(options))) {}

Server::~Server() = default;

int Server::port() const { return listener_->options().port; }

std::string Server::url() const {
  const std::string& host = listener_->options().host;
  return fmt::format("http://{}:{}/", host.find(':') == std::string::npos ? host : '[' + host + ']', port());
}

}  // namespace crownhead::explorer
