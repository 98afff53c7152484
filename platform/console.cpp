#include "platform/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "crownhead/platform/errors.hpp"

namespace crownhead {

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

void reserve_standard_streams() {
  // open() takes the lowest free number, and each is opened the wrong way round.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

InputStream::InputStream(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  if (path == "-") return;
  std::FILE* const opened = std::fopen(path.c_str(), "rb");
  if (opened == nullptr) fail();
  file_.reset(opened, [](std::FILE* done) { std::fclose(done); });
}

std::size_t InputStream::read(std::span<char> buffer) const {
  pollfd input{.fd = file_ ? ::fileno(file_.get()) : STDIN_FILENO, .events = POLLIN};
  for (;;) {
    const ssize_t count = ::read(input.fd, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR && errno != EAGAIN) fail();
    ::poll(&input, 1, -1);  // some parents hand over a pipe that does not block
  }
}

void InputStream::fail() const {
  throw StorageError(fmt::format("{}: cannot read: {}", name_, std::generic_category().message(errno)));
}

}  // namespace crownhead
