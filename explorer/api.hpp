#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "explorer/collection.hpp"

// What the server answers, apart from sockets. openapi.json describes it.

namespace crownhead::explorer {

inline constexpr std::size_t max_batch_size = 1000;
inline constexpr std::size_t max_body_bytes = std::size_t{256} << 10;
inline constexpr std::size_t max_book_bytes = std::size_t{4} << 20;

/// The largest body that a path takes.
[[nodiscard]] std::size_t body_limit_at(std::string_view path);

struct Call {
  std::string method;
  std::string path;
  std::multimap<std::string, std::string> parameters;
  std::string body;
  Clock::time_point deadline;
  StopToken stop;
};

struct Reply {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::string allow;  ///< the methods that the path takes, with status 405
};

/// Answers for the API and for the page's files. Every failure is a reply. Safe from many threads.
[[nodiscard]] Reply respond(Collection& collection, const Call& call);

/// How long a call may take. Those of one kind wait only for each other.
enum class Lane : std::uint8_t {
  look_up,  ///< it reads tables, unless it turns out to need a build or a search
  brief,    ///< it may build or search for one position or ending
  lengthy,  ///< a book or a batch, or a search for as long as the caller has asked
  proof,    ///< a turn of the server's one prover
};

[[nodiscard]] Lane lane_of(const Call& call);
/// For a call that respond_from_tables() has given no reply to.
[[nodiscard]] Lane lane_for_long_work(const Call& call);

/// As respond(), but nothing if the call needs a build or a search.
[[nodiscard]] std::optional<Reply> respond_from_tables(Collection& collection, const Call& call);

/// {"error": message, "code": code}
[[nodiscard]] Reply error_reply(int status, std::string_view code, std::string_view message);

}  // namespace crownhead::explorer
