#include <set>

#include "tests/explorer/api_client.hpp"

namespace crownhead::test {

TEST_CASE("Practice ends with the last move, a count, a third repetition or a draw held for 15 moves", "[explorer]") {
  Api api;
  const auto standing = [&](const std::vector<std::string>& fens, const char* side = "white") {
    return api.post("/api/english/practice", {{"side", side}}, Json{{"fens", fens}}.dump());
  };
  const Json won = standing({"W:WK19:B15", "B:WK10:B"});
  CHECK((won["wdl"] == "win" && won["end"] == "no_move"));
  const Json lost = standing({two_kings_v_one}, "black");
  CHECK((lost["wdl"] == "loss" && lost["end"].is_null() && lost["moves_left"].is_null()));
  CHECK(standing({"W:WK4,K32:BK30:H79", "B:WK8,K32:BK30:H80"})["end"] == "count");

  // A position repeats though its count has gone on.
  const std::vector<std::string> round{"W:WK1:BK32", "B:WK5:BK32", "W:WK5:BK28", "B:WK1:BK28"};
  std::vector<std::string> game;
  for (int ply = 0; ply <= 8; ++ply) {
    game.push_back(round[ply % 4] + ":H" + std::to_string(ply + 1));
    const Json now = standing(game);
    CHECK(now["end"] == (ply == 8 ? Json("repetition") : Json()));
    if (ply < 8) CHECK(now["moves_left"] == 15 - (ply + 1) / 2);
  }
  game.clear();
  for (int ply = 0; ply < 29; ++ply) game.push_back(round[ply % 2]);
  game.emplace_back("B:WK6:BK32");
  CHECK(standing(game)["end"] == "held");
  CHECK(standing(game, "black")["moves_left"] == 1);
  CHECK(standing({})["code"] == "bad_request");
  CHECK(api.call("GET", "/api/english/practice").status == 405);
}

TEST_CASE("Advice without distances ends the game, and gives no piece away", "[explorer]") {
  Api api;
  std::string fen = GENERATE("W:WK29,K30:BK1", "B:WK18,28:BK1");
  std::set<std::string> seen;
  while (!api.about("/api/english", fen)["moves"].empty()) {
    const Json fens = api.about("/api/english/advice", fen)["fens"];
    REQUIRE_FALSE(fens.empty());
    fen = fens.front();
    REQUIRE(seen.insert(fen).second);
  }
  CHECK(api.about("/api/english", fen)["dtw"] == 0);
  CHECK(fen.starts_with("B:"));
  CHECK(std::ranges::count(fen, ',') == 1);
}

TEST_CASE("Advice keeps to the king limit", "[explorer][large]") {
  Api api;
  for (int seed = 0; seed < 20; ++seed) {
    const Parameters order{
        {"material", "KMvKM"}, {"goal", "win"}, {"difficulty", "hard"}, {"seed", std::to_string(seed)}};
    std::string fen = api.get("/api/frisian/exercise", order)["fen"];
    const Json line = api.about("/api/frisian/advice", fen)["fens"];
    REQUIRE_FALSE(line.empty());
    for (const Json& next : line) {
      const Json answer = api.about("/api/frisian", std::exchange(fen, next));
      const auto move = std::ranges::find(answer["moves"], next, [](const Json& entry) { return entry["fen"]; });
      REQUIRE(move != answer["moves"].end());
      CHECK((*move)["wdl"] == answer["wdl"]);
    }
  }
}

TEST_CASE("An exercise has the goal and the difficulty that were asked for", "[explorer]") {
  Api api;
  const auto exercise = [&](const char* material, const char* goal, const char* difficulty, const char* seed = "1") {
    return api.get("/api/english/exercise",
                   {{"material", material}, {"goal", goal}, {"difficulty", difficulty}, {"seed", seed}});
  };
  int shorter = 1;
  for (const char* difficulty : {"easy", "medium", "hard"}) {
    const Json answer = api.about("/api/english", exercise("KKvK", "win", difficulty)["fen"]);
    CHECK(answer["wdl"] == "win");
    CHECK(std::exchange(shorter, answer["dtw"].get<int>()) < answer["dtw"]);
  }
  const Json draw = api.about("/api/english", exercise("KvK", "draw", "hard")["fen"]);
  CHECK(draw["wdl"] == "draw");
  CHECK(draw["moves"][0]["only_move"] == true);
  CHECK(exercise("KKvK", "win", "easy")["draw_rules"] == "official");
  CHECK(exercise("KKvK", "win", "easy") == exercise("KKvK", "win", "easy"));
  CHECK(exercise("KKvK", "win", "easy") != exercise("KKvK", "win", "easy", "2"));
  CHECK(exercise("KvK", "loss", "easy")["status"] == 400);
  CHECK(exercise("KvK", "win", "easy", "-1")["status"] == 400);
}

TEST_CASE("Every exercise on offer is found, whatever the seed, and no other", "[explorer][large]") {
  Api api;
  for (const std::string variant : {"/api/english", "/api/frisian"}) {
    for (const char* const material : {"KKvK", "KvKK", "MMvM"}) {
      const Json offers = api.get(variant + "/exercises", {{"material", material}});
      for (const char* const goal : {"win", "draw"}) {
        for (const char* const difficulty : {"easy", "medium", "hard"}) {
          const Json found =
              api.get(variant + "/exercise",
                      {{"material", material}, {"goal", goal}, {"difficulty", difficulty}, {"seed", "77"}});
          REQUIRE(found.contains("fen") == (std::ranges::count(offers[goal], Json(difficulty)) == 1));
          if (found.contains("fen"))
            CHECK(api.get(variant, {{"fen", found["fen"]}, {"draw_rules", found["draw_rules"]}})["wdl"] == goal);
        }
      }
    }
  }
}

}  // namespace crownhead::test
