#include <fmt/format.h>

#include <cerrno>
#include <system_error>

#include "crownhead/platform/errors.hpp"
#include "platform/console.hpp"

namespace crownhead {

InputStream::InputStream(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  if (path == "-") return;
  std::FILE* const opened = std::fopen(path.c_str(), "rb");
  if (opened == nullptr) fail();
  file_.reset(opened, [](std::FILE* done) { std::fclose(done); });
}

void InputStream::fail() const {
  throw StorageError(fmt::format("{}: cannot read: {}", name_, std::generic_category().message(errno)));
}

}  // namespace crownhead
