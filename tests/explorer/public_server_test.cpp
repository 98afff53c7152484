// The server as a program, under hard use and among strangers.

#include <fmt/format.h>

#include <list>
#include <nlohmann/json.hpp>
#include <regex>
#include <thread>

#include "tests/explorer/http_client.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

class ServerProcess {
 public:
  /// `before` is for the shell that starts it.
  explicit ServerProcess(const std::string& arguments = "", const std::string& before = "true") {
    const Finished started = run_shell(fmt::format(
        R"(cd '{}'; {}; "$CROWNHEAD" serve --port 0 --json --dir "$PWD/my tables" {} >out 2>err </dev/null & echo $!
           while [ ! -s out ] && kill -0 $!; do sleep 0.02; done)",
        folder_.path().string(), before, arguments));
    process_ = started.lines().at(0);
    port_ = nlohmann::json::parse(read_file(folder_.path() / "out")).at("port");
  }
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess() { std::ignore = run_shell("kill -9 " + process_); }  // NOLINT(bugprone-exception-escape)

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
  [[nodiscard]] HttpResponse ask(const std::string& request) const { return HttpClient(port_).ask(request); }

 private:
  TempFolder folder_;
  std::string process_;
  int port_ = 0;
};

/// No search decides the start of the game, so this one would run for all its time.
std::string endless_search(const std::string& path, int seconds) {
  return get_request(fmt::format("/api/english{}?fen=B:W21-32:B1-12&build=false&prove={}", path, seconds));
}

}  // namespace

// A client gives up after a minute, and each of these searches alone would take that long.
TEST_CASE("Cheap requests do not wait for dear ones, and work stops when its client goes", "[explorer]") {
  const std::string path = GENERATE("/proof", "");
  const ServerProcess server("--prove 60");
  std::list<HttpClient> clients;
  for (int count = 0; count < 200; ++count) clients.emplace_back(server.port()).send(endless_search(path, 60));
  for (const HttpClient& client : clients) client.send(get_request("/"));
  CHECK(server.ask(get_request("/api/english?fen=W:WK32:BK26")).status == 200);
  clients.clear();
  CHECK(server.ask(get_request("/api/english" + path + "?fen=W:W22,23,24:B18&build=false&prove=5")).status == 200);
}

TEST_CASE("A client that only stops sending still gets its answer", "[explorer]") {
  const ServerProcess server;
  HttpClient client(server.port());
  client.send(endless_search("/proof", 1));
  client.stop_sending();
  const HttpResponse response = client.ask("");
  CHECK(response.head.starts_with("HTTP/1.1 200 OK\r\n"));
  CHECK(nlohmann::json::parse(response.body).at("at_most") == "win");
}

TEST_CASE("Thirteen books at once fit in two gigabytes of address space", "[explorer][large]") {
  const ServerProcess server("", "ulimit -v 2000000");
  const std::string book = read_file(source_folder() / "tests/data/problems.pdn");
  std::list<HttpClient> clients;
  for (int count = 0; count < 13; ++count)
    clients.emplace_back(server.port()).send(post_request("/api/english/book", book));
  for (HttpClient& client : clients) CHECK(client.ask("").status == 200);
}

TEST_CASE("No reply shows where the server keeps its files", "[explorer]") {
  const ServerProcess server(
      "--no-generate --variant \"$PWD/house.toml\"",
      "echo 'base = \"english\"' >house.toml; mkdir -p 'my tables/pool'; echo junk >'my tables/pool/KvK.wdl'");
  std::vector<std::string> requests{
      post_request("/api/house", R"({"fens": ["W:WK32:BK26"]})"),
      post_request("/api/english/book?draw_rules=official", "[FEN \"W:WK32:BK26\"] 1-0"),
      post_request("/api/english/book/game?game=1&draw_rules=official", "[FEN \"W:WK32:BK26\"] 1-0"),
      get_request("/api/pool/stats/KvK")};
  for (const char* const variant : {"house", "english", "pool"}) {
    for (const char* const topic : {"", "/view", "/line", "/solution", "/advice", "/map"}) {
      requests.push_back(get_request(fmt::format("/api/{}{}?fen=W:WK32:BK26&square=32", variant, topic)));
    }
  }
  for (const std::string& request : requests) {
    CAPTURE(request);
    CHECK_THAT(server.ask(request).body, ContainsSubstring("DIR/") && !ContainsSubstring(server.folder().string()));
  }
}

// The resolver takes 127.1 for loopback, so nobody else can reach this server. The program does not know that.
TEST_CASE("On another address than loopback, the server builds only if it is told to", "[explorer]") {
  const std::string probe = get_request("/api/english?fen=W:WK32:BK26");
  CHECK(ServerProcess("--host 127.1").ask(probe).status == 404);
  CHECK(ServerProcess("--host 127.1 --build-seconds 5").ask(probe).status == 200);
}

TEST_CASE("Targets, hosts and dates are as RFC 9112 and RFC 9110 want them", "[explorer]") {
  const ServerProcess server;
  const HttpResponse absolute = server.ask(get_request("http://localhost:1/api/variants", "Host: example.org\r\n"));
  CHECK(absolute.status == 200);
  CHECK(std::regex_search(absolute.head, std::regex(R"(\r\nDate: \w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT\r\n)")));
  CHECK(server.ask(get_request("HTTP://localhost")).status == 200);
  CHECK(server.ask(get_request("http://example.org/")).status == 403);
  CHECK(server.ask("GET / HTTP/1.1\r\n\r\n").status == 400);
  CHECK(server.ask(get_request("/", "Host: localhost\r\nHost: localhost\r\n")).status == 400);
  CHECK(server.ask("GET / HTTP/1.0\r\n\r\n").status == 200);
}

}  // namespace crownhead::test
