#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>

#include "explorer/server/messages.hpp"
#include "explorer/server/site.hpp"

namespace crownhead::explorer {

namespace asio = boost::asio;
using boost::system::error_code;
using SocketExecutor = asio::io_context::executor_type;
using Stream = boost::beast::basic_stream<asio::ip::tcp, SocketExecutor>;
using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, SocketExecutor>;

/// One client's requests, one after another. It lives for as long as a read, a write or a call refers to it. All but
/// work_out() runs on the one thread of the sockets.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Site& site, Stream::socket_type socket)
      : site_(site), stream_(std::move(socket)), timer_(stream_.get_executor()) {
    ++site_.connections;
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { --site_.connections; }

  void await_request() {
    if (unread_.size() > 0) return on_first_bytes({}, 0);
    stream_.expires_after(idle_time);
    stream_.async_read_some(unread_.prepare(read_bytes), then(&Connection::on_first_bytes));
  }

 private:
  static constexpr std::size_t read_bytes = 4096;
  static constexpr std::chrono::seconds drain_time{1};
  static constexpr std::chrono::milliseconds watch_interval{100};
  static constexpr std::string_view start_of_any_reply = "HTTP/1.1 ";

  using Step = void (Connection::*)(error_code, std::size_t);
  struct Then {
    std::shared_ptr<Connection> self;
    Step step;
    void operator()(error_code fault, std::size_t bytes) const { std::invoke(step, *self, fault, bytes); }
  };
  [[nodiscard]] Then then(Step step) { return {shared_from_this(), step}; }

  void on_first_bytes(error_code fault, std::size_t bytes) {
    if (fault) return;
    unread_.commit(bytes);
    ++requests_;
    parser_.emplace();
    parser_->header_limit(max_head_bytes);
    parser_->body_limit(max_book_bytes);
    // The stream's own limit closes the socket, so this one comes first, and leaves it open for a reply.
    stream_.expires_after(2 * site_.options.transfer_time);
    timer_.expires_after(site_.options.transfer_time);
    timer_.async_wait([weak = weak_from_this()](error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled && !self->parser_->is_done()) self->stream_.cancel();
    });
    http::async_read_header(stream_, unread_, *parser_, then(&Connection::on_head));
  }

  void on_head(error_code fault, std::size_t bytes) {
    // Older releases of Beast apply their limit to each piece of the head, and not to the whole.
    if (!fault && bytes > max_head_bytes) fault = http::error::header_limit;
    const HttpRequest& request = parser_->get();
    if (fault == http::error::header_limit && request.target().empty()) {
      const std::string_view head(static_cast<const char*>(unread_.data().data()), unread_.size());
      if (head.find('\n') >= max_line_bytes) return refuse(address_too_long());
    }
    if (fault) return give_up(fault);
    target_ = parse_target(std::string(request.target()));
    if (std::optional<Reply> refused = refusal(request, target_, site_.options)) return refuse(*std::move(refused));
    const std::uint64_t length = parser_->content_length().value_or(0);
    if (length > body_limit_at(target_.path)) return give_up(http::error::body_limit);
    large_body_ = length > max_body_bytes ? site_.large_bodies : nullptr;
    if (large_body_.use_count() > 1 + Site::most_large_bodies) return refuse_as_busy();
    if (parser_->is_done()) return on_body({}, 0);
    if (request.version() < 11 || !boost::beast::iequals(request[http::field::expect], "100-continue"))
      return read_body({}, 0);
    send({http::status::continue_, 11}, &Connection::read_body);
  }

  void read_body(error_code fault, std::size_t /*bytes*/) {
    if (!fault) http::async_read(stream_, unread_, *parser_, then(&Connection::on_body));
  }

  void on_body(error_code fault, std::size_t /*bytes*/) {
    if (fault) return give_up(fault);
    HttpRequest& request = parser_->get();
    last_ = !request.keep_alive() || requests_ == requests_a_connection;
    if (request.method() == http::verb::options && !site_.options.allowed_origin.empty()) return deliver({204});
    call_ = {std::string(request.method_string()),
             std::move(target_.path),
             std::move(target_.parameters),
             std::move(request.body()),
             {},
             either(site_.closing, abandoned_)};
    queue_in(lane_of(call_));
  }

  void refuse_as_busy() { refuse(error_reply(503, "unavailable", "the server is busy; ask again in a while")); }

  /// Long calls may take up only half of the connections, so that a look-up always gets one.
  void queue_in(Lane lane) {
    if (site_.closing.stop_requested()) return;
    if (lane != Lane::look_up) {
      if (2 * site_.long_calls >= site_.options.connections) {
        return refuse_as_busy();
      }
      ++site_.long_calls;
      is_long_ = true;
      watch_client();
    }
    asio::post(site_.threads_of(lane), [self = shared_from_this(), sockets = stream_.get_executor(), lane]() mutable {
      std::optional<Reply> reply = self->work_out(lane);
      asio::post(sockets, [self = std::move(self), reply = std::move(reply)]() mutable {
        reply ? self->deliver(*std::move(reply)) : self->queue_in(lane_for_long_work(self->call_));
      });
    });
  }

  [[nodiscard]] std::optional<Reply> work_out(Lane lane) {
    call_.deadline = Clock::now() + site_.options.answer_time;
    try {
      return lane == Lane::look_up ? respond_from_tables(site_.collection, call_) : respond(site_.collection, call_);
    } catch (const std::bad_alloc&) {
      return Reply{503, {}, {}};  // no room even for the words
    }
  }

  void watch_client() {
    timer_.expires_after(watch_interval);
    timer_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (cancelled || !self->is_long_) return;
      self->has_client_gone() ? self->abandoned_.request_stop() : self->watch_client();
    });
  }

  /// A client that has only stopped sending looks like one that has gone, but goes on taking bytes. So it is sent the
  /// first bytes of its reply, one at a time.
  [[nodiscard]] bool has_client_gone() {
    error_code fault;
    // The end of what it has sent lies behind any further requests.
    while (!fault && unread_.size() < max_head_bytes + max_body_bytes) {
      unread_.commit(stream_.socket().receive(unread_.prepare(read_bytes), 0, fault));
    }
    if (fault != asio::error::eof) return fault && fault != asio::error::would_block;
    if (sent_early_ == start_of_any_reply.size()) return false;
    sent_early_ += stream_.socket().send(asio::buffer(&start_of_any_reply[sent_early_], 1), 0, fault);
    return fault && fault != asio::error::would_block;
  }

  void give_up(error_code fault) {
    refuse(fault == asio::error::operation_aborted ? error_reply(408, "too_slow", "the request came too slowly")
                                                   : unreadable(fault));
  }

  /// After a request that was not read to its end, there is no telling where the next one begins.
  void refuse(Reply reply) {
    last_ = true;
    deliver(std::move(reply));
  }

  void deliver(Reply reply) {
    if (std::exchange(is_long_, false)) --site_.long_calls;
    timer_.cancel();
    stream_.expires_after(site_.options.transfer_time);
    send(response_of(std::move(reply), parser_->get(), site_.options, last_), &Connection::on_delivered);
  }

  void send(HttpResponse response, Step next) {
    writer_.reset();
    writer_.emplace(response_ = std::move(response));
    if (sent_early_ > 0) {
      error_code none;
      writer_->next(none, [](error_code&, const auto&) {});
      writer_->consume(std::exchange(sent_early_, 0));
    }
    http::async_write(stream_, *writer_, then(next));
  }

  void on_delivered(error_code fault, std::size_t /*bytes*/) {
    if (fault || abandoned_.stop_requested()) return;
    if (!last_) return await_request();
    // Closing on unread bytes would reset the client before it reads the reply.
    stream_.socket().shutdown(Stream::socket_type::shutdown_send, fault);  // NOLINT(bugprone-unused-return-value)
    stream_.expires_after(drain_time);
    drain(fault, 0);
  }

  void drain(error_code fault, std::size_t /*bytes*/) {
    unread_.clear();
    if (!fault) stream_.async_read_some(unread_.prepare(read_bytes), then(&Connection::drain));
  }

  Site& site_;
  Stream stream_;
  Timer timer_;
  boost::beast::flat_buffer unread_;
  std::optional<http::request_parser<http::string_body>> parser_;
  Target target_;
  std::shared_ptr<const bool> large_body_;
  Call call_;
  HttpResponse response_;
  std::optional<http::response_serializer<http::string_body>> writer_;
  StopSource abandoned_;
  std::size_t sent_early_ = 0;
  int requests_ = 0;
  bool last_ = false;
  bool is_long_ = false;
};

}  // namespace crownhead::explorer
