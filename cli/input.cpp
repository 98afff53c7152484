#include "cli/input.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>

#include "cli/output.hpp"
#include "crownhead/rules/errors.hpp"

namespace crownhead::cli {
namespace {

[[noreturn]] void fail_to_read(const std::string& path) {
  throw StorageError(fmt::format("{}: cannot read: {}", path == "-" ? "standard input" : path,
                                 std::generic_category().message(errno)));
}

}  // namespace

ByteSource open_input(const std::string& path) {
  std::shared_ptr<std::FILE> file;
  if (path != "-") {
    std::FILE* const opened = std::fopen(path.c_str(), "rb");
    if (opened == nullptr) fail_to_read(path);
    file.reset(opened, [](std::FILE* done) { std::fclose(done); });
  }
  return [path, file](std::span<char> buffer) {
    flush_output();
    pollfd input{.fd = file ? ::fileno(file.get()) : STDIN_FILENO, .events = POLLIN};
    for (;;) {
      const ssize_t count = ::read(input.fd, buffer.data(), buffer.size());
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR && errno != EAGAIN) fail_to_read(path);
      ::poll(&input, 1, -1);  // some parents hand over a pipe that does not block
    }
  };
}

void end_with_closed_pipe() { std::signal(SIGPIPE, SIG_DFL); }

std::string printable(std::string_view text, std::size_t longest) {
  const std::string utf8 = as_utf8(text);
  std::string shown;
  std::size_t count = 0;
  for (std::size_t at = 0; at < utf8.size(); ++at) {
    const auto byte = static_cast<unsigned char>(utf8[at]);
    if ((byte & 0xC0) != 0x80 && ++count > longest) return shown + "...";
    const bool two_byte_control = byte == 0xC2 && static_cast<unsigned char>(utf8[at + 1]) < 0xA0;
    shown += byte < ' ' || byte == 0x7F || two_byte_control ? ' ' : utf8[at];
    at += two_byte_control ? 1 : 0;
  }
  return shown;
}

}  // namespace crownhead::cli
