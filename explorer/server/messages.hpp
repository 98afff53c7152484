#pragma once

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <boost/beast/http/error.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>
#include <ctime>

#include "explorer/api.hpp"
#include "explorer/server.hpp"
#include "explorer/target.hpp"

// What the server asks of a request's head, and what it puts in a reply's.

namespace crownhead::explorer {

namespace http = boost::beast::http;
using HttpRequest = http::request<http::string_body>;
using HttpResponse = http::response<http::string_body>;

inline constexpr std::size_t max_line_bytes = std::size_t{8} << 10;
inline constexpr std::size_t max_head_bytes = std::size_t{32} << 10;
inline constexpr int requests_a_connection = 1000;
inline constexpr std::chrono::seconds idle_time{5};

inline Reply malformed() { return error_reply(400, "bad_request", "the request is not well-formed HTTP"); }

inline Reply address_too_long() { return error_reply(414, "too_large", "the address is too long"); }

inline Reply length_required() {
  return error_reply(411, "bad_request", "a body needs one Content-Length, and cannot be chunked");
}

inline Reply unreadable(boost::system::error_code fault) {
  if (fault == http::error::header_limit) {
    return error_reply(431, "too_large", fmt::format("the headers may have at most {} bytes", max_head_bytes));
  }
  if (fault == http::error::body_limit) {
    return error_reply(413, "too_large",
                       fmt::format("a body may have at most {} bytes, and a book {}", max_body_bytes, max_book_bytes));
  }
  const bool of_length = fault == http::error::bad_content_length || fault == http::error::bad_transfer_encoding;
  return of_length ? length_required() : malformed();
}

/// RFC 9112, section 3.2.
inline std::optional<Reply> refusal_of_host(const HttpRequest& request, const Target& target,
                                            const ServerOptions& options) {
  const std::size_t hosts = request.count(http::field::host);
  const std::string host = target.host.value_or(std::string(request[http::field::host]));
  if (hosts > 1 || (hosts == 0 && request.version() >= 11) || host.find_first_of(" \t/?#@") != std::string::npos) {
    return error_reply(400, "bad_request", "a request needs one Host header, with a name and perhaps a port");
  }
  // Another site's page can reach loopback through the visitor's browser, even under a name of its own.
  const std::string name = host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
  if (!is_loopback(options.host) || (hosts == 0 && !target.host) || is_loopback(name)) return std::nullopt;
  return error_reply(403, "forbidden", "this server answers only to localhost; see crownhead serve --host");
}

/// Decided by the head alone.
inline std::optional<Reply> refusal(const HttpRequest& request, const Target& target, const ServerOptions& options) {
  if (request.method() == http::verb::unknown) return malformed();
  if (request.target().size() > max_line_bytes) return address_too_long();
  if (std::optional<Reply> refused = refusal_of_host(request, target, options)) return refused;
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

/// `last` ends the connection.
inline HttpResponse response_of(Reply reply, const HttpRequest& request, const ServerOptions& options, bool last) {
  HttpResponse response;
  response.result(static_cast<unsigned>(reply.status));
  response.set(http::field::date, fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(std::time(nullptr))));
  if (reply.status != 204) {
    response.content_length(reply.body.size());
    response.set(http::field::content_type, reply.content_type);
  }
  if (!reply.allow.empty()) response.set(http::field::allow, reply.allow);
  if (reply.status == 503) response.set(http::field::retry_after, "2");
  response.set("Content-Security-Policy",
               "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
  response.set("X-Content-Type-Options", "nosniff");
  response.set(http::field::cache_control, "no-cache");
  if (!options.allowed_origin.empty()) {
    response.set(http::field::access_control_allow_origin, options.allowed_origin);
    response.set(http::field::access_control_allow_headers, "Content-Type");
  }
  response.set(http::field::connection, last ? "close" : "keep-alive");
  if (!last) {
    response.set(http::field::keep_alive, fmt::format("timeout={}, max={}", idle_time.count(), requests_a_connection));
  }
  if (request.method() != http::verb::head) response.body() = std::move(reply.body);
  return response;
}

}  // namespace crownhead::explorer
