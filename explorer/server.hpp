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
  int connections = 512;                                               ///< served at once; more wait their turn
  std::chrono::milliseconds transfer_time = std::chrono::seconds(10);  ///< to send a request, and to take a reply
  std::chrono::milliseconds answer_time = std::chrono::seconds(60);    ///< to work a reply out, once its turn has come
};

/// Whether only this machine can reach an address.
[[nodiscard]] bool is_loopback(const std::string& host);

/// Serves the page and the API on threads of its own, for as long as it lives.
class Server {
 public:
  /// Returns once it listens. Throws InvalidInput for bad options, StorageError if the address or a thread cannot be
  /// had.
  Server(CollectionOptions tables, ServerOptions options);
  /// Stops all work, and waits for that.
  ~Server();

  [[nodiscard]] int port() const;
  /// "http://127.0.0.1:8080/"
  [[nodiscard]] std::string url() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace crownhead::explorer
