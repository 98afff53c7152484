#include "explorer/server.hpp"

#include "explorer/api.hpp"
#include "load_run.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

// The system's cpp-httplib is not instrumented, so the thread sanitizer misses the guards of its static variables.
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_suppressions() {
  return "called_from_lib:libcpp-httplib.so\n";
}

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
      {get_request("/", many_headers), 431},
      {post_request("/api/english", std::string(explorer::max_body_bytes + 1, ' ')), 413},
      {"POST /api/english HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n", 411},
      {"POST /api/english HTTP/1.1\r\nContent-Length: -1\r\n\r\n", 411},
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
  CHECK(served.ask("POST /api/english HTTP/1.1\r\nContent-Length: 10\r\n\r\n{").status == 408);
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
  for (const std::string host : {"localhost", "localhost:80", "127.0.0.1:8080", "[::1]:8080"}) {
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
  CHECK(open.ask("OPTIONS /api/english HTTP/1.1\r\n\r\n").status == 204);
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
