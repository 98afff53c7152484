#include "platform/console.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace crownhead {

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

bool write_text(std::FILE* stream, std::string_view text) {
  return text.empty() || std::fwrite(text.data(), 1, text.size(), stream) == text.size();
}

bool is_same_file(const std::filesystem::path& path, std::FILE* stream) {
  struct stat named{};
  struct stat connected{};
  return ::stat(path.c_str(), &named) == 0 && ::fstat(::fileno(stream), &connected) == 0 && S_ISREG(named.st_mode) &&
         named.st_dev == connected.st_dev && named.st_ino == connected.st_ino;
}

bool is_special_file(const std::filesystem::path& path) {
  struct stat named{};
  return ::stat(path.c_str(), &named) == 0 && !S_ISREG(named.st_mode);
}

void reserve_standard_streams() {
  // open() takes the lowest free number, and each is opened the wrong way round.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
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

}  // namespace crownhead
