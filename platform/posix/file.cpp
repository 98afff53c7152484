#include "platform/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>

#include "platform/file_steps.hpp"

namespace crownhead {
namespace {

[[noreturn]] void fail_on(const std::filesystem::path& path, const char* action) {
  const int cause = errno;
  throw file_error(path, action, std::generic_category().message(cause),
                   cause == ENOSPC || cause == EDQUOT || cause == EFBIG);
}

}  // namespace

std::optional<File> File::open_to_read(const std::filesystem::path& path) {
  // O_NONBLOCK changes nothing for a regular file, and keeps a pipe in its place from hanging the reader.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor >= 0) return File(path, descriptor);
  if (errno == ENOENT) return std::nullopt;
  fail_on(path, "open");
}

File File::open_to_write(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_on(path, "create");
  return {path, descriptor};
}

std::optional<File> File::create_new(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor >= 0) return File(path, descriptor);
  if (errno == EEXIST) return std::nullopt;
  fail_on(path, "create");
}

File File::open_scratch(const std::filesystem::path& folder) {
  std::string name = (folder / "scratch-XXXXXX").string();
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) fail_on(name, "create");
  ::unlink(name.c_str());
  return {name, descriptor};
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

FileVersion File::version() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail_on(path_, "read");
#ifdef __APPLE__
  const timespec written = status.st_mtimespec;
#else
  const timespec written = status.st_mtim;
#endif
  return {static_cast<std::uint64_t>(status.st_dev), status.st_ino, static_cast<std::uint64_t>(status.st_size),
          written.tv_sec * 1'000'000'000 + written.tv_nsec};
}

std::size_t File::read_into(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  const std::size_t count = bytes.size();
  std::size_t done = 0;
  while (done < count) {
    const ssize_t got = ::pread(descriptor_, bytes.data() + done, count - done, static_cast<off_t>(offset + done));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail_on(path_, "read");
    if (got > 0) done += got;
  }
  return done;
}

void File::write(std::uint64_t offset, ByteSpan bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t put = ::pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (put < 0 && errno != EINTR) fail_on(path_, "write");
    if (put > 0) done += put;
  }
}

void File::resize(std::uint64_t size) const {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_on(path_, "write");
}

void File::discard([[maybe_unused]] std::uint64_t offset, [[maybe_unused]] std::uint64_t size) const {
#if defined(__linux__)
  std::ignore = ::fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
                            static_cast<off_t>(size));
#endif
}

void File::sync() const {
  if (::fsync(descriptor_) != 0) fail_on(path_, "write");
}

bool File::try_lock() const {
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK || errno == EINTR) return false;
  fail_on(path_, "lock");
}

bool File::still_at_path() const {
  struct stat ours{};
  struct stat named{};
  return ::fstat(descriptor_, &ours) == 0 && ::stat(path_.c_str(), &named) == 0 && ours.st_dev == named.st_dev &&
         ours.st_ino == named.st_ino;
}

void move_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) fail_on(to, "write");
}

void sync_folder_of(const std::filesystem::path& entry) {
  const std::filesystem::path folder = entry.has_parent_path() ? entry.parent_path() : ".";
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY);
  if (descriptor < 0) return;  // a folder may be writable and yet not readable
  const int cause = ::fsync(descriptor) == 0 ? 0 : errno;
  ::close(descriptor);
  errno = cause;
  if (cause != 0 && cause != EINVAL) fail_on(folder, "write");  // some file systems cannot sync a folder
}

bool may_write_in(const std::filesystem::path& folder) {
  if (::faccessat(AT_FDCWD, folder.empty() ? "." : folder.c_str(), W_OK | X_OK, AT_EACCESS) == 0) return true;
  return errno == ENOENT && folder.has_relative_path() && may_write_in(folder.parent_path());
}

}  // namespace crownhead
