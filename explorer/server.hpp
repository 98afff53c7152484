#pragma once

#include <memory>
#include <string>

#include "explorer/collection.hpp"

namespace crownhead::explorer {

struct ServerOptions {
  std::string host = "127.0.0.1";  ///< the address to listen on
  int port = 8080;                 ///< 0 for any that is free
  /// The origin, such as "https://example.org" or "*", whose pages may call the API. Empty for none.
  std::string allowed_origin;
  int connections = 128;                                               ///< served at once; more wait their turn
  std::chrono::milliseconds transfer_time = std::chrono::seconds(10);  ///< to send a request, and to take a reply
  std::chrono::milliseconds answer_time = std::chrono::seconds(60);    ///< to work a reply out, builds included
};

/// Serves the page and the API on threads of its own, for as long as it lives.
class Server {
 public:
  /// Returns once it listens. Throws InvalidInput for bad options, StorageError if the address or a thread cannot be
  /// had.
  Server(CollectionOptions tables, ServerOptions options);
  /// Stops any build, and waits for the replies under way.
  ~Server();

  [[nodiscard]] int port() const;
  /// "http://127.0.0.1:8080/"
  [[nodiscard]] std::string url() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace crownhead::explorer
