// The explorer's API without its sockets. package/core.js calls this, and imports.js has what this calls.

#include <cstdlib>
#include <optional>

#include "crownhead/rules/catalogue.hpp"
#include "explorer/api.hpp"
#include "explorer/target.hpp"

extern "C" {
void host_reply(int status, const char* content_type, const char* body, std::size_t size);
void host_progress(const char* json);
bool host_is_remote(const char* path);
}

namespace crownhead::explorer {
namespace {

std::optional<Collection>& the_collection() {
  static std::optional<Collection> collection;
  return collection;
}

Reply reply_to(const char* method, const char* target_text, std::string_view body) {
  // Whoever waits has the machine to themselves, and the builds and the searches have limits of their own.
  constexpr std::chrono::minutes answer_time{10};
  Target target = parse_target(target_text);
  if (body.size() > body_limit_at(target.path)) return error_reply(413, "too_large", "the body is too large");
  return respond(the_collection().value(), {method, std::move(target.path), std::move(target.parameters),
                                            std::string(body), Clock::now() + answer_time});
}

/// The one thread is busy during a build, so it tells what would otherwise be asked.
void tell_progress(const Progress& /*progress*/) { host_progress(reply_to("GET", "/api/building", "").body.c_str()); }

}  // namespace

extern "C" void crownhead_start(const char* folder, double build_seconds) {
  ::setenv("CROWNHEAD_DIR", folder, 1);  // so that the commands in messages name no folder
  the_collection().emplace(
      CollectionOptions{.folder = folder,
                        .home = variant_named("english"),
                        .budget = {.max_cpu_seconds = build_seconds, .on_progress = tell_progress},
                        .tables = {.cache_bytes = std::size_t{32} << 20},
                        .is_remote = [](const std::filesystem::path& path) { return host_is_remote(path.c_str()); }});
}

extern "C" void crownhead_ask(const char* method, const char* target, const char* body, std::size_t size) {
  const Reply reply = reply_to(method, target, {body, size});
  host_reply(reply.status, reply.content_type.c_str(), reply.body.data(), reply.body.size());
}

}  // namespace crownhead::explorer
