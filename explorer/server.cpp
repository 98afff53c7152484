#include "explorer/server.hpp"

#include "explorer/server/connection.hpp"
#include "platform/text.hpp"
#include "platform/thread.hpp"
#include "platform/user.hpp"

// One thread serves all the sockets, and never waits for an answer: each lane's threads work those out.
// Beast is slow to compile, so the parts in server/ are headers of this one file.

namespace crownhead::explorer {
namespace {

using asio::ip::tcp;
using Acceptor = asio::basic_socket_acceptor<tcp, SocketExecutor>;

constexpr std::chrono::milliseconds accept_pause{10};

ServerOptions checked(ServerOptions options) {
  if (options.port < 0 || options.port > 65535) throw InvalidInput("a port is a number from 0 to 65535");
  if (options.host.empty()) throw InvalidInput("the address to listen on is empty");
  if (options.connections < 1) throw InvalidInput("a server needs room for at least one connection");
  if (std::ranges::any_of(options.allowed_origin, [](char c) { return c <= ' ' || c > '~'; })) {
    throw InvalidInput(fmt::format("{} is not an origin such as https://example.org", excerpt(options.allowed_origin)));
  }
  return options;
}

}  // namespace

bool is_loopback(const std::string& host) {
  error_code not_a_number;
  const asio::ip::address address = asio::ip::make_address(host, not_a_number);
  return not_a_number ? lower_case(host) == "localhost" || host == "[::1]" : address.is_loopback();
}

class Server::Listener {
 public:
  Listener(CollectionOptions tables, ServerOptions options) : site_(std::move(tables), checked(std::move(options))) {
    listen();
    accept();
    thread_.emplace([this] { serve_sockets(); });
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {  // NOLINT(bugprone-exception-escape): only without memory for the last replies
    site_.closing.request_stop();
    sockets_.stop();
    thread_.reset();
    for (LanePool& lane : site_.lanes) lane.finish();
    sockets_.restart();
    sockets_.poll();
  }

  [[nodiscard]] const ServerOptions& options() const { return site_.options; }

 private:
  void serve_sockets() {
    while (!sockets_.stopped()) {
      try {
        sockets_.run();
      } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the handler's connection has gone with it
      }
    }
  }

  void listen() {
    ServerOptions& options = site_.options;
    error_code fault;
    asio::ip::basic_resolver<tcp, SocketExecutor> resolver(sockets_);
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
    if (site_.closing.stop_requested()) return;
    if (site_.connections >= site_.options.connections) return accept_later();
    acceptor_.async_accept([this](error_code fault, Stream::socket_type socket) {
      if (fault) return accept_later();  // such as no file descriptor to spare
      // Queued first, so that accepting goes on even if there is no memory for this connection.
      asio::post(sockets_, [this] { accept(); });
      socket.set_option(tcp::no_delay(true), fault);  // NOLINT(bugprone-unused-return-value)
      socket.non_blocking(true, fault);               // NOLINT(bugprone-unused-return-value)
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
  std::optional<Thread> thread_;
};

Server::Server(CollectionOptions tables, ServerOptions options) {
  tables.hides_paths = true;
  try {
    listener_ = std::make_unique<Listener>(std::move(tables), std::move(options));
  } catch (const LimitExceeded&) {
    throw StorageError("cannot start a thread for the server; see the limits in 'ulimit -a'");
  }
}

Server::~Server() = default;

int Server::port() const { return listener_->options().port; }

std::string Server::url() const {
  const std::string& host = listener_->options().host;
  return fmt::format("http://{}:{}/", host.find(':') == std::string::npos ? host : '[' + host + ']', port());
}

}  // namespace crownhead::explorer
