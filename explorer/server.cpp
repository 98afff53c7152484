#include "explorer/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <sstream>
#include <thread>

#include "explorer/api.hpp"
#include "explorer/target.hpp"
#include "platform/machine.hpp"
#include "platform/text.hpp"
#include "platform/user.hpp"

// One thread serves all the sockets, and never waits for an answer: workers work those out.

namespace crownhead::explorer {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::beast::iequals;
using boost::system::error_code;
using HttpRequest = http::request<http::string_body>;
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;
using Acceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;
using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, asio::io_context::executor_type>;

constexpr std::size_t max_line_bytes = std::size_t{8} << 10;
constexpr std::size_t max_head_bytes = std::size_t{32} << 10;
constexpr int requests_a_connection = 1000;
constexpr std::chrono::seconds idle_time{5};
constexpr std::chrono::seconds drain_time{1};
constexpr std::chrono::milliseconds accept_pause{10};
/// A thread's stack and heap reserve over half of this in addresses, which count against `ulimit -v` though unused.
constexpr std::uint64_t memory_a_worker = std::uint64_t{160} << 20;

bool is_loopback(const std::string& host) {
  error_code not_a_number;
  const asio::ip::address address = asio::ip::make_address(host, not_a_number);
  return not_a_number ? iequals(host, "localhost") || host == "[::1]" : address.is_loopback();
}

std::string without_port(const std::string& host) {
  return host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
}

Reply malformed() { return error_reply(400, "bad_request", "the request is not well-formed HTTP"); }

Reply length_required() {
  return error_reply(411, "bad_request", "a body needs one Content-Length, and cannot be chunked");
}

Reply head_too_large() {
  return error_reply(431, "too_large", fmt::format("the headers may have at most {} bytes", max_head_bytes));
}

Reply unreadable(error_code fault) {
  if (fault == http::error::header_limit) return head_too_large();
  if (fault == http::error::body_limit) {
    return error_reply(413, "too_large", fmt::format("a body may have at most {} bytes", max_body_bytes));
  }
  const bool of_length = fault == http::error::bad_content_length || fault == http::error::bad_transfer_encoding;
  return of_length ? length_required() : malformed();
}

/// Decided by the head alone.
std::optional<Reply> refusal(const HttpRequest& request, const ServerOptions& options) {
  if (request.method() == http::verb::unknown) return malformed();
  // Another site's page can reach loopback through the visitor's browser, even under a name of its own.
  if (is_loopback(options.host) && request.count(http::field::host) > 0 &&
      !is_loopback(without_port(std::string(request[http::field::host])))) {
    return error_reply(403, "forbidden", "this server answers only to localhost; see crownhead serve --host");
  }
  if (options.allowed_origin.empty() && request["Sec-Fetch-Site"] == "cross-site" &&
      request["Sec-Fetch-Dest"] != "document") {
    return error_reply(403, "forbidden", "other sites may not call this server; see crownhead serve --allow-origin");
  }
  const std::size_t lengths = request.count(http::field::content_length);
  if (lengths > 1 || (lengths == 0 && request.method() == http::verb::post) ||
      request.count(http::field::transfer_encoding) > 0) {
    return length_required();
  }
  if (request.count(http::field::content_encoding) > 0) {
    return error_reply(415, "bad_request", "a body cannot be compressed");
  }
  return std::nullopt;
}

std::string head_of(const Reply& reply, const ServerOptions& options, bool last) {
  http::response_header<> head;
  head.result(static_cast<unsigned>(reply.status));
  if (reply.status != 204) {
    head.set(http::field::content_length, std::to_string(reply.body.size()));
    head.set(http::field::content_type, reply.content_type);
  }
  if (!reply.allow.empty()) head.set(http::field::allow, reply.allow);
  if (reply.status == 503) head.set(http::field::retry_after, "2");
  head.set("Content-Security-Policy",
           "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
  head.set("X-Content-Type-Options", "nosniff");
  head.set(http::field::cache_control, "no-cache");
  if (!options.allowed_origin.empty()) {
    head.set(http::field::access_control_allow_origin, options.allowed_origin);
    head.set(http::field::access_control_allow_headers, "Content-Type");
  }
  head.set(http::field::connection, last ? "close" : "keep-alive");
  if (!last) {
    head.set(http::field::keep_alive, fmt::format("timeout={}, max={}", idle_time.count(), requests_a_connection));
  }
  std::ostringstream text;
  text << head;
  return text.str();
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
  tables.budget.stop = std::move(stop);
  return tables;
}

void run_handlers(asio::io_context& context) {
  while (!context.stopped()) {
    try {
      context.run();
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the handler's connection has gone with it
    }
  }
}

/// Threads that are started as they are needed. Past the limit, or when no more can start, tasks wait their turn.
class Workers {
 public:
  explicit Workers(std::size_t most) : most_(most) { start_one(); }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() { finish(); }

  /// For one thread at a time.
  void run(std::function<void()> task) {
    try {
      if (unfinished_.use_count() > std::ssize(threads_) && threads_.size() < most_) start_one();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): those that are running will do
    }
    asio::post(tasks_, [task = std::move(task), counted = unfinished_] { task(); });
  }

  /// Waits for all tasks.
  void finish() {
    open_.reset();
    threads_.clear();
  }

 private:
  void start_one() { threads_.emplace_back(run_handlers, std::ref(tasks_)); }

  std::size_t most_;
  asio::io_context tasks_;
  asio::executor_work_guard<asio::io_context::executor_type> open_{tasks_.get_executor()};
  std::shared_ptr<char> unfinished_ = std::make_shared<char>();  ///< each task holds a copy
  std::vector<std::jthread> threads_;
};

/// What all connections share.
struct Site {
  Site(CollectionOptions tables, ServerOptions given)
      : options(checked(std::move(given))),
        collection(stopped_by(std::move(tables), stop.get_token())),
        workers(std::min<std::uint64_t>(options.connections, machine_memory() / memory_a_worker + 1)) {}

  ServerOptions options;
  std::stop_source stop;
  Collection collection;
  std::atomic<int> connections = 0;
  Workers workers;
};

/// One client's requests, one after another. It lives for as long as a read, a write or a worker refers to it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Site& site, Socket socket) : site_(site), socket_(std::move(socket)), timer_(socket_.get_executor()) {
    ++site_.connections;
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { --site_.connections; }

  void await_request() {
    parser_.emplace();
    parser_->header_limit(max_head_bytes);
    parser_->body_limit(max_body_bytes);
    head_bytes_ = 0;
    if (!unread_.empty()) return begin_request();
    allow(idle_time);
    receive(&Connection::begin_request);
  }

 private:
  using Step = void (Connection::*)();

  void begin_request() {
    ++requests_;
    allow(site_.options.transfer_time);
    read_head();
  }

  void read_head() {
    if (head_bytes_ == 0 && unread_.size() >= max_line_bytes && unread_.find('\n') >= max_line_bytes) {
      return refuse(error_reply(414, "too_large", "the address is too long"));
    }
    error_code fault;
    head_bytes_ += parse(fault);
    if (fault) return refuse(unreadable(fault));
    // Older releases of Beast apply their limit to each piece of the head, and not to the whole.
    const bool whole = parser_->is_header_done();
    if (head_bytes_ + (whole ? 0 : unread_.size()) > max_head_bytes) return refuse(head_too_large());
    if (!whole) return receive(&Connection::read_head, &Connection::give_up);

    const HttpRequest& request = parser_->get();
    if (const std::optional<Reply> refused = refusal(request, site_.options)) return refuse(*refused);
    if (parser_->is_done() || request.version() < 11 || !iequals(request[http::field::expect], "100-continue")) {
      return read_body();
    }
    send("HTTP/1.1 100 Continue\r\n\r\n", &Connection::read_body);
  }

  void read_body() {
    error_code fault;
    if (!parser_->is_done() && !unread_.empty()) parse(fault);
    if (fault) return refuse(unreadable(fault));
    if (!parser_->is_done()) return receive(&Connection::read_body, &Connection::give_up);
    answer();
  }

  void answer() {
    if (site_.stop.stop_requested()) return;
    HttpRequest& request = parser_->get();
    const bool last = !request.keep_alive() || requests_ == requests_a_connection;
    if (request.method() == http::verb::options && !site_.options.allowed_origin.empty()) return deliver({204}, last);
    Target target = parse_target(std::string(request.target()));
    Call call{std::string(request.method_string()), std::move(target.path), std::move(target.parameters),
              std::move(request.body()), Clock::now() + site_.options.answer_time};
    site_.workers.run([self = shared_from_this(), call = std::move(call), last]() mutable {
      Reply reply = respond(self->site_.collection, call);
      const asio::io_context::executor_type sockets = self->socket_.get_executor();
      asio::post(sockets, [self = std::move(self), reply = std::move(reply), last] { self->deliver(reply, last); });
    });
  }

  void give_up() { refuse(out_of_time() ? error_reply(408, "too_slow", "the request came too slowly") : malformed()); }

  /// After a request that was not read to its end, there is no telling where the next one begins.
  void refuse(const Reply& reply) { deliver(reply, true); }

  void deliver(const Reply& reply, bool last) {
    std::string bytes = head_of(reply, site_.options, last);
    if (parser_->get().method() != http::verb::head) bytes += reply.body;
    allow(site_.options.transfer_time);
    send(std::move(bytes), last ? &Connection::hang_up : &Connection::await_request);
  }

  /// Closing on unread bytes would reset the client before it reads the reply.
  void hang_up() {
    error_code ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);  // NOLINT(bugprone-unused-return-value)
    allow(drain_time);
    drain();
  }

  void drain() {
    unread_.clear();
    receive(&Connection::drain);
  }

  std::size_t parse(error_code& fault) {
    const std::size_t used = parser_->put(asio::buffer(unread_), fault);
    unread_.erase(0, used);
    if (fault == http::error::need_more) fault = {};
    return used;
  }

  /// Reads and writes fail from this long from now.
  void allow(Clock::duration time) {
    timer_.expires_after(time);
    timer_.async_wait([weak = weak_from_this()](error_code) {
      error_code ignored;
      // NOLINTNEXTLINE(bugprone-unused-return-value): Asio returns the error a second time
      if (const auto self = weak.lock(); self && self->out_of_time()) self->socket_.cancel(ignored);
    });
  }

  [[nodiscard]] bool out_of_time() const { return timer_.expiry() <= Clock::now(); }

  void receive(Step next, Step on_failure = nullptr) {
    socket_.async_read_some(asio::buffer(arrived_),
                            [self = shared_from_this(), next, on_failure](error_code fault, std::size_t count) {
                              self->unread_.append(self->arrived_.data(), count);
                              const Step step = fault || self->out_of_time() ? on_failure : next;
                              if (step != nullptr) std::invoke(step, *self);
                            });
  }

  void send(std::string bytes, Step next) {
    unsent_ = std::move(bytes);
    asio::async_write(socket_, asio::buffer(unsent_), [self = shared_from_this(), next](error_code fault, std::size_t) {
      if (!fault) std::invoke(next, *self);
    });
  }

  Site& site_;
  Socket socket_;
  Timer timer_;
  std::array<char, 8192> arrived_{};
  std::string unread_;
  std::string unsent_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::size_t head_bytes_ = 0;
  int requests_ = 0;
};

}  // namespace

class Server::Listener {
 public:
  Listener(CollectionOptions tables, ServerOptions options) : site_(std::move(tables), std::move(options)) {
    listen();
    accept();
    thread_ = std::jthread(run_handlers, std::ref(sockets_));
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {  // NOLINT(bugprone-exception-escape): only without memory for the last replies
    site_.stop.request_stop();
    sockets_.stop();
    thread_.join();
    site_.workers.finish();
    sockets_.restart();
    sockets_.poll();
  }

  [[nodiscard]] const ServerOptions& options() const { return site_.options; }

 private:
  void listen() {
    ServerOptions& options = site_.options;
    error_code fault;
    asio::ip::basic_resolver<tcp, asio::io_context::executor_type> resolver(sockets_);
    for (const auto& entry :
         resolver.resolve(options.host, std::to_string(options.port), tcp::resolver::passive, fault)) {
      try {
        // To reuse an address on Windows is to share a port with whoever is listening on it.
        acceptor_ = Acceptor(sockets_, entry.endpoint(), !on_windows);
        options.port = acceptor_.local_endpoint().port();
        return;
      } catch (const boost::system::system_error& refused) {
        fault = refused.code();
      }
    }
    throw StorageError(
        fmt::format("cannot listen on port {} of {}: {}", options.port, excerpt(options.host), fault.message()));
  }

  void accept() {
    if (site_.stop.stop_requested()) return;
    if (site_.connections >= site_.options.connections) return accept_later();
    acceptor_.async_accept([this](error_code fault, Socket socket) {
      if (fault) return accept_later();  // such as no file descriptor to spare
      // Queued first, so that accepting goes on even if there is no memory for this connection.
      asio::post(sockets_, [this] { accept(); });
      socket.set_option(tcp::no_delay(true), fault);  // NOLINT(bugprone-unused-return-value)
      std::make_shared<Connection>(site_, std::move(socket))->await_request();
    });
  }

  void accept_later() {
    pause_.expires_after(accept_pause);
    pause_.async_wait([this](error_code) { accept(); });
  }

  Site site_;
  asio::io_context sockets_;
  Acceptor acceptor_{sockets_};
  Timer pause_{sockets_};
  std::jthread thread_;
};

Server::Server(CollectionOptions tables, ServerOptions options) {
  try {
    listener_ = std::make_unique<Listener>(std::move(tables), std::move(options));
  } catch (const std::system_error& fault) {
    throw StorageError(
        fmt::format("cannot start a thread for the server: {}; see the limits in 'ulimit -a'", fault.what()));
  }
}

Server::~Server() = default;

int Server::port() const { return listener_->options().port; }

std::string Server::url() const {
  const std::string& host = listener_->options().host;
  return fmt::format("http://{}:{}/", host.find(':') == std::string::npos ? host : '[' + host + ']', port());
}

}  // namespace crownhead::explorer
