#include <sstream>

#include "crownhead/notation/rule_file.hpp"
#include "tests/explorer/api_client.hpp"
#include "tests/support/program.hpp"

namespace crownhead::test {

TEST_CASE("Every path works under draw rules, and names them", "[explorer]") {
  Api api;
  const Parameters late{{"fen", "W:WK4,K32:BK30:H70"}, {"draw_rules", "official"}};
  CHECK(api.get("/api/english", late)["rule"] == "quiet count");
  CHECK(api.get("/api/english/line", {{"fen", "W:WK4,K32:BK30:H69"}, {"draw_rules", "official"}})["fens"].size() == 11);
  CHECK_THAT(api.call("POST", "/api/english", late, R"({"fens": ["W:WK4,K32:BK30:H70"]})").body,
             ContainsSubstring("quiet count"));
  CHECK(api.get("/api/english/stats/KKvK", late)["wins"] == 14846);
  CHECK(api.get("/api/english/view", late)["counts"]["quiet_left"] == 10);
  CHECK(api.get("/api/english/advice", late)["fens"][0].get<std::string>().ends_with(":H71"));
  CHECK(api.get("/api/english/solution", late)["result"] == "draw");
  CHECK(api.get("/api/english/proof", late)["at_most"] == "draw");
  Parameters mapped = late;
  mapped.emplace("square", "30");
  const Json marks = api.get("/api/english/map", mapped)["squares"];
  const Json own = *std::ranges::find(marks, Json("30"), [](const Json& mark) { return mark["square"]; });
  CHECK((own["wdl"] == "draw" && own["wdl_without_rules"] == "win"));
  CHECK_THAT(api.call("GET", "/api/english/diagram", mapped).body, ContainsSubstring("official"));
  for (const std::string topic : {"", "/line", "/advice", "/solution", "/proof", "/view", "/map", "/board", "/classics",
                                  "/stats", "/stats/KKvK"}) {
    CAPTURE(topic);
    CHECK(api.get("/api/english" + topic, mapped)["draw_rules"] == "official");
    CHECK(api.get("/api/english" + topic, {{"fen", two_kings_v_one}, {"square", "19"}})["draw_rules"] == "none");
    CHECK(api.get("/api/dameo" + topic, mapped)["code"] == "bad_request");
    CHECK(api.get("/api/english" + topic, {{"draw_rules", "strict"}})["code"] == "bad_request");
  }
}

TEST_CASE("A request that chooses no draw rules gets those of the game being played", "[explorer]") {
  Api api;
  const Json counted = api.about("/api/english", "W:WK4,K32:BK30:H79");
  CHECK((counted["wdl"] == "draw" && counted["wdl_without_rules"] == "win" && counted["draw_rules"] == "official"));
  CHECK(api.about("/api/frisian", "W:WK42,K47:BK5")["wdl"] == "draw");
  CHECK(api.get("/api/frisian", {{"fen", "W:WK42,K47:BK5"}, {"draw_rules", "none"}})["wdl"] == "win");
  const Json results = api.post(R"({"fens": ["W:WK4,K32:BK30:H79", "W:WK4,K32:BK30"]})")["results"];
  CHECK((results[0]["wdl"] == "draw" && results[1]["wdl"] == "win"));

  explorer::Collection strict(
      {.folder = api.folder.path(), .home = variant_named("english"), .draw_rules = "official"});
  const auto rules_for = [&](const Parameters& parameters) {
    const explorer::Call call{"GET", "/api/english", parameters, "", explorer::Clock::time_point::max()};
    return Json::parse(explorer::respond(strict, call).body)["draw_rules"];
  };
  CHECK(rules_for({{"fen", two_kings_v_one}}) == "official");
  CHECK(rules_for({{"fen", two_kings_v_one}, {"draw_rules", "auto"}}) == "none");
  CHECK_THROWS_AS(explorer::Collection({.home = variant_named("dameo"), .draw_rules = "official"}), InvalidVariant);
}

TEST_CASE("A proof keeps to the draw rules", "[explorer]") {
  Api api;
  const Parameters shot{{"fen", "B:Wd2,f4,g5:Ba3,d4,h6"}, {"draw_rules", "official"}, {"prove", "10"}};
  const Json answer =
      api.get("/api/russian", {{"fen", "B:Wd2,f4,g5:Ba3,d4,h6"}, {"draw_rules", "official"}, {"prove", "2"}});
  CHECK((answer["wdl"] == "win" && answer["source"] == "search" && answer["draw_rules"] == "official"));
  CHECK(api.get("/api/russian/proof", shot)["at_least"] == "win");

  // The one prover must not carry a win over to rules under which it is none.
  const auto proved = [&](const char* rules) {
    const Json proof = api.get("/api/english/proof", {{"fen", "W:WK4,K32:BK30:H79"}, {"draw_rules", rules}});
    return proof["at_least"] == proof["at_most"] ? proof["at_least"] : Json();
  };
  CHECK(proved("none") == "win");
  CHECK(proved("official") == "draw");
  CHECK(api.get("/api/russian/map", shot)["code"] == "bad_request");
}

TEST_CASE("Without the tables under draw rules, an error and a view still tell what the plain ones do", "[explorer]") {
  Api api;
  REQUIRE(api.about("/api/english", "W:WK4,K32:BK30")["wdl"] == "win");
  const Parameters late{{"fen", "W:WK4,K32:BK30:H60"}, {"build", "false"}};
  for (const Json& reply : {api.get("/api/english", late), api.get("/api/english/view", late)}) {
    CHECK((reply["wdl"].is_null() && reply["at_least"] == "draw" && reply["wdl_without_rules"] == "win"));
    const Json& fault = reply.contains("missing") ? reply["missing"] : reply;
    CHECK_THAT(fault["build"]["command"].get<std::string>(), ContainsSubstring("--draw-rules official"));
  }
}

TEST_CASE("A book's games are reported as check reports them, with its searches", "[explorer]") {
  Api api;
  const std::string text = R"([FEN "W:WK19,K23:B12,K28"] 1. 23-27 (1. 19-24) 28-32 0-1
    [FEN "W:WK4,K32:BK30:H78"] [Result "0-1"] 1. 4-8 30-26 0-1
    [FEN "W:WK2,K3,K4,21,25,26,27,28,29,30,31,32:B13"] [Result "1-0"] *)";
  const std::string rules = GENERATE("auto", "official");
  const TempFolder other;
  write_file(other.path() / "book.pdn", text);
  const Json games = api.post("/api/english/book", {{"draw_rules", rules}}, text)["games"];
  std::istringstream printed(
      run_crownhead({"check", other.path() / "book.pdn", "--json", "--draw-rules", rules, "--dir", other.path()}).out);
  REQUIRE(games.size() == 3);
  for (Json game : games) {
    std::string line;
    REQUIRE(std::getline(printed, line));
    nlohmann::json checked = nlohmann::json::parse(line);
    checked.erase("file");
    for (const char* own : {"finding", "mistakes"}) game.erase(own);
    CHECK(nlohmann::json::parse(game.dump()) == checked);
  }
  CHECK((games[2]["verdict"] == "refuted" && games[2]["source"] == "search"));
  const Json part = api.post("/api/english/book", {{"draw_rules", rules}, {"skip", "1"}, {"limit", "1"}}, text);
  CHECK((part["total"] == 3 && part["games"].size() == 1 && part["games"][0] == games[1]));
  CHECK(api.post("/api/english/book", {{"skip", "9"}}, text)["games"].empty());
  const Json counted = api.post("/api/english/book/game", {{"game", "2"}, {"draw_rules", rules}}, text);
  CHECK(counted["main"]["moves"][0]["fen"] == "B:WK8,K32:BK30:H79");
}

TEST_CASE("A mistake that is certain only without the counts is marked so", "[explorer]") {
  Api api;
  const Json moves = api.about("/api/english", "W:WK25,K31:BK3,17")["moves"];
  const auto drawing = std::ranges::find(moves, Json("draw"), [](const Json& move) { return move["wdl"]; });
  REQUIRE((moves[0]["wdl"] == "win" && drawing != moves.end()));
  const Json game = api.post("/api/english/book/game", {{"game", "1"}, {"draw_rules", "official"}, {"build", "false"}},
                             R"([FEN "W:WK25,K31:BK3,17"] 1. )" + (*drawing)["move"].get<std::string>() + " *");
  REQUIRE(game["mistakes"] == 1);
  CHECK(game["remarks"][0]["confirmed"] == false);
  CHECK(game["main"]["moves"][0]["remark"]["confirmed"] == false);
}

TEST_CASE("A line and a solution number their moves alike", "[explorer]") {
  Api api;
  const Json numbers = api.about("/api/english/line", two_kings_v_one)["numbers"];
  CHECK((numbers[0] == "1..." && numbers[1] == "2." && numbers[2].get<std::string>().empty()));
  const Json moves = api.about("/api/english/solution", two_kings_v_one)["moves"];
  CHECK((moves[0]["number"] == "1..." && moves[1]["number"] == "2."));
}

TEST_CASE("Each fault has its status and its code", "[explorer]") {
  Api api({.max_cpu_seconds = 0});
  const auto check = [&](const explorer::Reply& reply, int status, const std::string& code) {
    CAPTURE(reply.body);
    CHECK(reply.status == status);
    CHECK(Json::parse(reply.body)["code"] == code);
  };
  check(api.call("GET", "/api/english"), 400, "bad_request");
  check(api.call("GET", "/api/english", {{"fen", "W:W1:B2"}, {"fen", "W:W5:B6"}}), 400, "bad_request");
  check(api.call("GET", "/api/english", {{"fen", two_kings_v_one}, {"build", "perhaps"}}), 400, "bad_request");
  check(api.call("GET", "/api/english", {{"fen", "W:W\xff:B1"}}), 400, "illegal_position");
  check(api.call("GET", "/api/english", {{"fen", "B:W21-32:B1-12"}}), 400, "limit_exceeded");
  check(api.call("GET", "/api/english", {{"fen", two_kings_v_one}}), 404, "tables_missing");
  check(api.call("GET", "/api/english/map", {{"fen", two_kings_v_one}, {"square", "1"}}), 400, "bad_request");
  check(api.call("GET", "/api/english/stats/KQvK"), 400, "bad_request");
  check(api.call("GET", "/api/chess"), 404, "unknown_variant");
  check(api.call("GET", "/api/english/other"), 404, "not_found");
  check(api.call("DELETE", "/api/english"), 405, "method_not_allowed");
  check(api.call("POST", "/"), 405, "method_not_allowed");
  CHECK(std::filesystem::is_empty(api.folder.path()));

  std::filesystem::create_directory(api.folder.path() / "pool");
  write_file(api.folder.path() / "pool/KvK.wdl", "not a table");
  check(api.call("GET", "/api/pool", {{"fen", "W:WK1:BK31"}}), 500, "corrupt_table");
}

TEST_CASE("A request may ask for a proof, within the server's limit", "[explorer]") {
  Api api({.max_cpu_seconds = 0});
  const Json proved = api.get("/api/english", {{"fen", "W:W22:B18"}, {"prove", "5"}});
  CHECK((proved["wdl"] == "win" && proved["moves"][0]["move"] == "22x15"));
  CHECK(api.get("/api/english", {{"fen", "W:WK1:BK32"}, {"prove", "5"}})["source"] == "search");
  const Json open = api.get("/api/english", {{"fen", "B:W21-32:B1-12"}, {"prove", "0.001"}});
  CHECK((open["status"] == 400 && open["source"].is_null() && open["at_least"] == "loss"));
  const std::string batch = R"({"fens": ["W:WK1:BK32"]})";
  CHECK(api.post(batch)["results"][0]["code"] == "tables_missing");
  CHECK(Json::parse(api.call("POST", "/api/english", {{"prove", "5"}}, batch).body)["results"][0]["wdl"] == "draw");
  for (const char* seconds : {"11", "-1", "nan", "1s", ""}) {
    CHECK(api.get("/api/english", {{"fen", "W:WK1:BK32"}, {"prove", seconds}})["code"] == "bad_request");
  }
}

TEST_CASE("The page comes from the program, and nothing from the disk", "[explorer]") {
  Api api;
  CHECK(api.call("GET", "/").body == read_file(source_folder() / "explorer/page/index.html"));
  write_file(api.folder.path() / "notes.toml", "");
  const std::string file = api.folder.path() / "notes.toml";
  for (const std::string& path : {file, "/.." + file, "/api/" + file, std::string("/api/notes.toml"), std::string()}) {
    CHECK(api.call("GET", path).status == 404);
  }
}

TEST_CASE("A batch keeps its order, and goes on past a refused position", "[explorer]") {
  Api api;
  const Json results = api.post(R"({"fens": ["W:WK19,K23:BK28", "W:W99:B1", "W:W:B1"], "moves": true})")["results"];
  REQUIRE(results.size() == 3);
  CHECK(results[0] == api.about("/api/english", two_kings_v_one));
  CHECK(results[1]["input"] == "W:W99:B1");
  CHECK(results[1]["code"] == "illegal_position");
  CHECK(results[2]["wdl"] == "loss");

  for (const std::string& body : std::vector<std::string>{"", "[]", "3", "{}", R"({"fens": "W:W:B1"})",
                                                          R"({"fens": [1]})", R"({"fens": [], "moves": 1})",
                                                          R"({"fens": [], "line": true})", std::string(100'000, '[')}) {
    CAPTURE(body.substr(0, 40));
    CHECK(api.post(body)["status"] == 400);
  }
  const auto batch_of = [](std::size_t size) {
    return Json{{"fens", std::vector<std::string>(size, "W:W:B1")}}.dump();
  };
  CHECK(api.post(batch_of(explorer::max_batch_size))["results"].size() == explorer::max_batch_size);
  CHECK(api.post(batch_of(explorer::max_batch_size + 1))["status"] == 413);
}

TEST_CASE("Each position of the line is one ply nearer to the end", "[explorer]") {
  Api api;
  const Json line = api.about("/api/english/line", two_kings_v_one);
  int left = line["dtw"];
  REQUIRE(left > 1);
  for (const Json& fen : line["fens"]) CHECK(api.about("/api/english", fen)["dtw"] == --left);
  CHECK(left == 0);
}

TEST_CASE("The square map has the value of each placement, and none on a man's crowning squares", "[explorer]") {
  Api api;
  const Json squares = api.get("/api/english/map", {{"fen", "W:WK19:B12"}, {"square", "12"}})["squares"];
  CHECK(squares.size() == 32 - 4 - 1);
  for (const Json& mark : squares) {
    CHECK(mark["wdl"] == api.about("/api/english", "W:WK19:B" + mark["square"].get<std::string>())["wdl"]);
  }
}

TEST_CASE("The panel of lidraughts gets its own shape, squares and draw rules", "[explorer]") {
  Api api;
  const Json win = api.get("/lidraughts/standard", {{"fen", "W:WK5:B19:H0:F60"}});
  CHECK(win["wdl"] == 2);
  CHECK(win["dtm"] == 1);
  const Json& move = win["moves"][0];
  CHECK(move["uci"].get<std::string>().starts_with("05"));
  CHECK((move["wdl"] == -2 && move["checkmate"] == true && move["zeroing"] == true));
  CHECK(api.get("/lidraughts/frisian", {{"fen", "W:WK42,K47:BK5:H0:F50:+0+0"}})["wdl"] == 1);
  CHECK(api.get("/lidraughts/russian", {{"fen", "W:W29:B1:H0:F1"}})["moves"][0]["uci"] == "2925");
  CHECK(api.get("/lidraughts/antidraughts", {{"fen", "W:W:B19:H0:F9"}})["variant_win"] == true);
  CHECK(api.get("/lidraughts/standard", {{"fen", "W:W31-50:B1-20:H0:F1"}})["moves"][8]["wdl"].is_null());
}

TEST_CASE("A PDN file builds within the server's limits, and a bad request about it is refused", "[explorer]") {
  const std::string text = R"([FEN "W:WK1:BK32"] [Result "1-0"] *)";
  Api api;
  const auto verdict = [&](const Parameters& parameters) {
    return Json::parse(api.call("POST", "/api/english/book", parameters, text).body)["games"][0]["verdict"];
  };
  CHECK(verdict({{"build", "false"}}) == "unknown");
  CHECK(std::filesystem::is_empty(api.folder.path()));
  CHECK(verdict({}) == "refuted");
  CHECK(api.call("GET", "/api/english/book").status == 405);
  CHECK(api.call("POST", "/api/english/book").status == 400);
  for (const char* game : {"0", "2", "x"}) {
    CHECK(api.call("POST", "/api/english/book/game", {{"game", game}}, text).status == 400);
  }
}

TEST_CASE("House rules are served beside the built-in variants, each with a board", "[explorer]") {
  Api api({}, 600, load_variant((source_folder() / "data/rules/german-southern.toml").string()));
  const Json listing = api.get("/api/variants");
  CHECK(listing["default"] == "german-southern");
  CHECK(listing["variants"].size() == all_game_names().size() + 1);
  for (const Json& variant : listing["variants"]) {
    const Json tiles = api.get("/api/" + variant["name"].get<std::string>() + "/board")["tiles"];
    CHECK(variant["squares"] ==
          std::ranges::count_if(tiles, [](const Json& tile) { return tile["square"].is_string(); }));
  }
}

}  // namespace crownhead::test
