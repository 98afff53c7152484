#include "explorer/server.hpp"

#include "crownhead/generator/generate.hpp"
#include "explorer/api.hpp"
#include "load_run.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

struct Served {
  explicit Served(explorer::ServerOptions options = {.port = 0})
      : server({folder.path(), variant_named("english")}, std::move(options)) {}

  [[nodiscard]] HttpResponse ask(const std::string& request) const { return HttpClient(server.port()).ask(request); }

  TempFolder folder;
  explorer::Server server;
};

}  // namespace

TEST_CASE("The API answers byte for byte as probe --moves --json does", "[explorer]") {
  const Served served;
  HttpClient client(served.server.port());
  const auto check = [&](const std::string& variant, const std::string& fen) {
    const HttpResponse response = client.ask(get_request("/api/" + variant + "?fen=" + fen));
    const Finished probe =
        run_crownhead({"probe", fen, "--moves", "--json", "--variant", variant, "--dir", served.folder.path()});
    CHECK(response.status == 200);
    CHECK(response.body == probe.out);
  };
  check("english", "W:WK19,K23:BK28");
  check("english", "B:W:B12");
  check("russian", "W:Wc3:Bd4,d6");
  REQUIRE(run_crownhead({"generate", "KMvK", "--dtw", "--dtc", "--variant", "pool", "--dir", served.folder.path()})
              .status == 0);
  check("pool", "W:WK19,5:BK32");
  CHECK(client.ask(get_request("/api/pool/stats/KMvK")).body ==
        run_crownhead({"stats", "KMvK", "--json", "--variant", "pool", "--dir", served.folder.path()}).out);
}

TEST_CASE("Requests past a limit, or malformed, get a JSON error and end the connection", "[explorer]") {
  const Served served;
  std::string many_headers;
  for (int i = 0; i < 1000; ++i) many_headers += "X-Filler: " + std::string(40, 'x') + "\r\n";
  const std::vector<std::pair<std::string, int>> cases{
      {"hello\r\n\r\n", 400},
      {get_request("/api/english?fen=" + std::string(9000, 'W')), 414},
      {get_request("/api/english?fen=" + std::string(40'000, 'W')), 414},
      {get_request("/", "X-Filler: " + std::string(70'000, 'x') + "\r\n"), 431},
      {"POST /api/english HTTP/1.1\r\nHost: localhost\r\n\r\n", 411},
      {"POST /api/english HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 999999\r\n\r\n", 413},
      {get_request("/", many_headers), 431},
      {post_request("/api/english", std::string(explorer::max_body_bytes + 1, ' ')), 413},
      {"POST /api/english HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n", 411},
      {"POST /api/english HTTP/1.1\r\nHost: localhost\r\nContent-Length: -1\r\n\r\n", 411},
      {post_request("/api/english", "{}", "Content-Encoding: gzip\r\n"), 415}};
  for (const auto& [request, status] : cases) {
    CAPTURE(request.substr(0, 70));
    const HttpResponse response = served.ask(request);
    CHECK(response.status == status);
    CHECK(response.closes());
    CHECK(Json::parse(response.body)["status"] == status);
  }
  CHECK(served.ask(get_request("/")).status == 200);
}

TEST_CASE("A request that never ends is given up", "[explorer]") {
  const Served served({.port = 0, .transfer_time = std::chrono::milliseconds(100)});
  CHECK(served.ask("GET / HTTP/1.1\r\nHost: local").status == 408);
  CHECK(served.ask("POST /api/english HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{").status == 408);
}

TEST_CASE("A client that waits for 100 Continue gets it", "[explorer]") {
  const Served served;
  HttpClient client(served.server.port());
  const std::string batch = R"({"fens": ["W:W:B1"]})";
  const std::string request = post_request("/api/english", batch, "Expect: 100-Continue\r\n");
  REQUIRE(client.ask(request.substr(0, request.size() - batch.size())).status == 100);
  CHECK_THAT(client.ask(batch).body, ContainsSubstring(R"("wdl":"loss")"));
}

TEST_CASE("A range of any unit is ignored", "[explorer]") {
  const Served served;
  for (const std::string range : {"pages=1-2", "bytes=0-9", "bytes=nine"}) {
    const HttpResponse response = served.ask(get_request("/icon.svg", "Range: " + range + "\r\n"));
    CHECK(response.status == 200);
    CHECK(response.body == read_file(source_folder() / "explorer/page/icon.svg"));
  }
}

TEST_CASE("An address is read as browsers and people write it", "[explorer]") {
  const Served served;
  for (const std::string target : {"/api/english?fen=W%3aW%3AB1+", "/api/%65nglish?&fen=W:W:B1&fen=W:W:B1#moves",
                                   "/api/english?fen=[FEN%20\"W:W:B1\"]"}) {
    CHECK_THAT(served.ask(get_request(target)).body, ContainsSubstring(R"("fen":"W:W:B1")"));
  }
  CHECK_THAT(served.ask(get_request("/api/english?fen=W:W:B1%2")).body, ContainsSubstring("'1%2' is not a square"));
  CHECK_THAT(served.ask(get_request("/a+b%20c")).body, ContainsSubstring("'/a+b c'"));
}

TEST_CASE("Requests sent together are answered in order, and HEAD has no body", "[explorer]") {
  const Served served;
  HttpClient client(served.server.port());
  CHECK(client.ask(post_request("/api/english", R"({"fens": []})") + get_request("/nothing")).status == 200);
  CHECK(client.ask("").status == 404);
  // The client takes what follows the head for its body.
  CHECK(client.ask("HEAD /icon.svg HTTP/1.1\r\nHost: localhost\r\n\r\nGET / HTTP/1.0\r\n\r\n")
            .body.starts_with("HTTP/1.1 200"));
}

TEST_CASE("A connection past the limit waits its turn", "[explorer]") {
  const Served served({.port = 0, .connections = 1, .transfer_time = std::chrono::milliseconds(200)});
  HttpClient first(served.server.port());
  REQUIRE(first.ask(get_request("/") + "GET /").status == 200);
  const explorer::Clock::time_point start = explorer::Clock::now();
  CHECK(served.ask(get_request("/")).status == 200);
  CHECK(explorer::Clock::now() - start > std::chrono::milliseconds(500));  // the first is drained for a second
  CHECK(first.ask("").status == 408);
}

TEST_CASE("The server works in a gigabyte of address space, and says so if it can start no thread",
          "[explorer][large]") {
  const Finished limited = run_shell(R"sh(ulimit -v 1000000
    bash -c 'coproc server { exec "$CROWNHEAD" serve --port 0 --json --threads 2; }
      read -r -t 60 line <&"${server[0]}" || exit 1
      port=${line##*:}
      for client in {1..40}; do
        (exec 3<>"/dev/tcp/127.0.0.1/${port%\}}"
         printf "GET /api/english?fen=W:WK19,K23:B12,K28 HTTP/1.0\r\n\r\n" >&3 && head -n 1 <&3) &
        clients+=($!)
      done
      wait "${clients[@]}"; pid=$server_PID; kill $pid; wait $pid')sh");
  CHECK(limited.status == 0);
  CHECK(limited.lines() == std::vector<std::string>(40, "HTTP/1.1 200 OK\r"));

  for (const std::string stack : {"2000000", "500000"}) {  // room for no thread, and for some
    const Finished starved =
        run_shell("ulimit -v 2000000 && ulimit -s " + stack + " && timeout -s KILL 60 \"$CROWNHEAD\" serve --port 0");
    CHECK(starved.status == 3);
    CHECK_THAT(starved.err, ContainsSubstring("cannot start a thread"));
  }
}

TEST_CASE("A batch is read as JSON whatever its stated type", "[explorer]") {
  const Served served;
  const std::string batch = R"({"fens": ["W:W:B1"]})" + std::string(20'000, ' ');
  const HttpResponse response =
      served.ask(post_request("/api/english", batch, "Content-Type: application/x-www-form-urlencoded\r\n"));
  CHECK_THAT(response.body, ContainsSubstring(R"("wdl":"loss")"));
  CHECK_FALSE(response.closes());
}

TEST_CASE("Other sites reach a server on loopback only if they are allowed to", "[explorer]") {
  const Served served;
  CHECK(served.server.url().starts_with("http://127.0.0.1:"));
  for (const std::string host : {"localhost", "LOCALHOST", "LocalHost:80", "127.0.0.1:8080", "[::1]:8080"}) {
    CHECK(served.ask(get_request("/", "Host: " + host + "\r\n")).status == 200);
  }
  CHECK(served.ask(get_request("/", "Host: 127.0.0.1.example.org\r\n")).status == 403);
  const std::string cross_site = "Sec-Fetch-Site: cross-site\r\n";
  CHECK(served.ask(get_request("/api/variants", cross_site)).status == 403);
  CHECK(served.ask(get_request("/", cross_site + "Sec-Fetch-Dest: document\r\n")).status == 200);

  const Served open({.port = 0, .allowed_origin = "https://example.org"});
  const HttpResponse response = open.ask(get_request("/api/variants", cross_site));
  CHECK(response.status == 200);
  CHECK_THAT(response.head, ContainsSubstring("Access-Control-Allow-Origin: https://example.org"));
  CHECK(open.ask("OPTIONS /api/english HTTP/1.1\r\nHost: localhost\r\n\r\n").status == 204);
  CHECK_THROWS_AS(Served({.port = 0, .allowed_origin = "*\r\nX: y"}), InvalidInput);
}

TEST_CASE("A port that is taken is reported", "[explorer]") {
  const Served served;
  const Finished second = run_crownhead({"serve", "--port", std::to_string(served.server.port())});
  CHECK(second.status == 3);
  CHECK_THAT(second.err, ContainsSubstring("cannot listen"));
  CHECK(run_crownhead({"serve", "--port", "65536"}).status == 2);
}

TEST_CASE("64 clients on an empty folder, with bad requests among theirs, all get the right answers", "[explorer]") {
  const TempFolder reference;
  const Variant english = variant_named("english");
  const int pieces = sanitized ? 3 : 4;
  generate(make_plan(reference.path(), english, {materials_up_to(english, pieces)}));
  const Served served;
  const int each = sanitized ? 10 : 50;
  const std::vector<LoadCase> cases = load_cases(Tablebase(reference.path(), english), pieces, 256);
  CHECK(run_load(served.server.port(), cases, 64, each) == 64 * each);
}

}  // namespace crownhead::test
