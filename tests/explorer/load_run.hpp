#pragma once

#include <atomic>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>
#include <vector>

#include "crownhead/notation/fen.hpp"
#include "http_client.hpp"
#include "oracle/answer_json.hpp"
#include "platform/thread.hpp"

// Many clients at once, each checking every answer. The test makes a short run, and the benchmark a long one.

namespace crownhead::test {

struct LoadCase {
  std::string request;
  int status;
  std::string body;  ///< empty for an error, of which any wording will do
};

inline Position random_ending(const Variant& variant, int pieces, std::mt19937& random) {
  for (;;) {
    Position position{.to_move = random() % 2 == 0 ? Colour::white : Colour::black};
    for (int i = 0; i < pieces; ++i) {
      Army& army = i % 2 == 0 ? position.white : position.black;
      SquareSet& squares = army.of(random() % 2 == 0 ? Piece::man : Piece::king);
      squares.insert(Square::at(static_cast<int>(random() % variant.board().square_count())));
    }
    if (position.piece_count() == pieces && variant.allows(position)) return position;
  }
}

/// One in eight is a bad request. The right answers come from a tablebase that the server does not share.
inline std::vector<LoadCase> load_cases(const Tablebase& tablebase, int pieces, std::size_t count) {
  const Variant& variant = tablebase.variant();
  const std::string api = "/api/" + variant.name();
  const std::vector<LoadCase> bad{{get_request(api + "?fen=W:W99:B1"), 400},
                                  {get_request(api + "?fen=%FF%00"), 400},
                                  {get_request("/api/chess?fen=W:W20:B1"), 404},
                                  {get_request("/nothing"), 404},
                                  {post_request(api, R"({"fens": [)"), 400},
                                  {post_request(api + "/line", "{}"), 405},
                                  {"POST " + api + " HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n", 413},
                                  {"not a request\r\n\r\n", 400}};
  std::mt19937 random(7);
  std::vector<LoadCase> cases;
  while (cases.size() < count) {
    const Position position = random_ending(variant, pieces, random);
    const Answer answer = look_up(tablebase, {position}, {.moves = true});
    cases.push_back({get_request(api + "?fen=" + to_fen(variant, position)), 200,
                     answer_json(tablebase.referee(), answer).dump() + '\n'});
    if (cases.size() % 8 == 7) cases.push_back(bad[cases.size() / 8 % bad.size()]);
  }
  return cases;
}

/// Returns how many of the `connections` times `each` requests were answered rightly.
inline int run_load(int port, const std::vector<LoadCase>& cases, int connections, int each) {
  std::atomic<int> right = 0;
  const auto run_client = [&](int seed) {
    std::mt19937 random(seed);
    std::optional<HttpClient> client;
    for (int i = 0; i < each; ++i) {
      if (!client) client.emplace(port);
      const LoadCase& asked = cases[random() % cases.size()];
      const HttpResponse response = client->ask(asked.request);
      const bool fits = asked.body.empty() ? response.body.starts_with(R"({"error":)") : response.body == asked.body;
      if (fits && response.status == asked.status) ++right;
      if (response.closes()) client.reset();
    }
  };
  std::vector<Thread> clients;
  clients.reserve(connections);
  for (int i = 0; i < connections; ++i) clients.emplace_back([&, i] { run_client(i); });
  clients.clear();
  return right;
}

}  // namespace crownhead::test
