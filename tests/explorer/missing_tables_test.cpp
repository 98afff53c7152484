#include <atomic>
#include <thread>

#include "platform/thread.hpp"
#include "tests/explorer/api_client.hpp"

namespace crownhead::test {

TEST_CASE("Without tables a view has the legal moves, their routes and the command, but no value", "[explorer]") {
  Api api;
  const Json view = api.get("/api/english/view", {{"fen", "W:W26:B14,22,K32"}, {"build", "false"}});
  CHECK(view["wdl"].is_null());
  CHECK(view["moves"][0]["routes"] == Json::parse(R"([["26", "17", "10"]])"));
  CHECK(view["moves"][0]["captured"].size() == 2);
  CHECK_THAT(view["missing"]["build"]["command"].get<std::string>(), ContainsSubstring("crownhead generate"));
  CHECK(std::filesystem::is_empty(api.folder.path()));
}

TEST_CASE("The command for missing tables builds all that was asked, and is left out if it would fail", "[explorer]") {
  Api api({.max_cpu_seconds = 0});
  const std::string command = api.about("/api/english/line", two_kings_v_one)["build"]["command"];
  CHECK(command.starts_with("crownhead generate KKvK --dtw"));
  const Json too_large = api.about("/api/international", "W:W31-35:B1-4");
  CHECK_FALSE(too_large.contains("build"));
  CHECK_THAT(too_large["error"].get<std::string>(), ContainsSubstring("cannot be built here"));
}

TEST_CASE("A view with a capture pending names the command for the whole ending", "[explorer]") {
  Api api({.max_cpu_seconds = 0});
  const std::string command =
      api.about("/api/international/view", "B:W21,27,28:BK14,25")["missing"]["build"]["command"];
  CHECK(command.starts_with("crownhead generate KMvMMM "));
}

TEST_CASE("Remote tables are not read for what was not asked", "[explorer]") {
  Api api;
  REQUIRE(api.about("/api/english", "W:WK1,K2,K3:BK30,K31,K32")["wdl"] == "draw");
  REQUIRE(api.about("/api/english", "W:WK19,K23:B12,K28")["wdl"] == "win");
  explorer::Collection remote(
      {.folder = api.folder.path(), .home = variant_named("english"), .is_remote = [](const auto&) { return true; }});
  const auto get = [&](const std::string& path, const Parameters& parameters) {
    return Json::parse(
        explorer::respond(remote, {"GET", path, parameters, "", explorer::Clock::time_point::max()}).body);
  };
  CHECK(get("/api/english/view", {{"fen", "W:WK1,K2,K3:BK30,K31,K32"}})["missing"]["code"] == "not_hosted");
  CHECK(get("/api/english/classics", {})["classics"][0]["wdl"].is_null());
  CHECK_FALSE(api.get("/api/english/classics")["classics"][0]["wdl"].is_null());
}

TEST_CASE("Other requests see how far a build has come", "[explorer]") {
  Json seen;
  Api api({.on_progress = [&](const Progress&) { seen = api.get("/api/building")["building"]; }});
  CHECK(api.about("/api/english", two_kings_v_one)["wdl"] == "win");
  CHECK(seen["variant"] == "english");
  CHECK(seen["positions"] > 0);
  CHECK(api.get("/api/building")["building"].is_null());
}

TEST_CASE("Builds stay within their limits", "[explorer]") {
  SECTION("of one build") { CHECK(Api().about("/api/international", "W:W31-35:B1-4")["code"] == "tables_missing"); }
  SECTION("of all builds together") {
    const TempFolder empty;
    const double one = make_plan(empty.path(), variant_named("english"), {{{{1, 0}, {1, 0}}}}).cost().cpu_seconds;
    Api api({}, 1.5 * one);
    CHECK(api.about("/api/english", "W:WK1:BK32")["wdl"] == "draw");
    CHECK(api.get("/api/diagonal", {{"fen", "W:WK1:BK32"}, {"prove", "0"}})["code"] == "tables_missing");
  }
  SECTION("of time") {
    Api api;
    api.patience = std::chrono::seconds(-1);
    CHECK(api.about("/api/english", two_kings_v_one)["status"] == 503);
  }
}

TEST_CASE("Builds of different variants take turns", "[explorer]") {
  std::atomic<int> starting = 0;
  std::atomic<int> overlaps = 0;
  Api api({.on_build = [&](const Plan&) {
    if (++starting > 1) ++overlaps;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    --starting;
  }});
  std::atomic<int> answered = 0;
  std::vector<Thread> users;
  for (const std::string variant : {"english", "pool", "italian", "spanish"}) {
    users.emplace_back([&, variant] {
      if (api.call("GET", "/api/" + variant, {{"fen", "W:WK1:BK31"}}).status == 200) ++answered;
    });
  }
  users.clear();
  CHECK(answered == 4);
  CHECK(overlaps == 0);
}

}  // namespace crownhead::test
