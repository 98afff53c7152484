#include "platform/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <vector>

#include "platform/file_steps.hpp"
#include "platform/windows/system.hpp"

// This needs the types of the system's main header.
#include <winioctl.h>

// Windows serves the calls on a synchronous handle one at a time, so files are opened for overlapped use. Each call
// then waits for its own end, and threads read one file side by side.

namespace crownhead {
namespace {

/// One call moves at most this much.
constexpr std::size_t most_bytes = std::size_t{1} << 30;

[[noreturn]] void fail_on(const std::filesystem::path& path, const char* action, DWORD cause = ::GetLastError()) {
  std::array<wchar_t, 512> wide;
  const DWORD length = ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, cause, 0,
                                        wide.data(), wide.size(), nullptr);
  std::string message = length == 0 ? fmt::format("error {}", cause) : utf8_of({wide.data(), length});
  message.erase(message.find_last_not_of(". \r\n") + 1);
  throw file_error(path, action, message, cause == ERROR_DISK_FULL || cause == ERROR_HANDLE_DISK_FULL);
}

/// Tries for up to a second while a file is busy: virus scanners open new files for a moment, and one that has been
/// removed may keep its name until it is closed. Returns 0, or the last error.
template <class Attempt>
DWORD persist(Attempt attempt) {
  for (DWORD pause = 1;; pause *= 2) {
    if (attempt()) return 0;
    const DWORD cause = ::GetLastError();
    const bool busy = cause == ERROR_SHARING_VIOLATION || cause == ERROR_ACCESS_DENIED || cause == ERROR_DELETE_PENDING;
    if (!busy || pause > 512) return cause;
    ::Sleep(pause);
  }
}

/// Others may read, write, rename and remove the file meanwhile, as on other systems. -1 if it fails.
int open_shared(const std::filesystem::path& path, DWORD access, DWORD creation, DWORD flags = FILE_ATTRIBUTE_NORMAL) {
  return HandleToLong(::CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                    nullptr, creation, flags, nullptr));
}

bool is_absent(DWORD cause) { return cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND; }

struct Moved {
  std::size_t bytes;
  DWORD cause;  ///< 0 if all is well
};

/// Tells one call that it has ended. The file's own handle would tell of any thread's.
class Event {
 public:
  Event() {
    if (handle_ == nullptr) throw std::bad_alloc();
  }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { ::CloseHandle(handle_); }

  [[nodiscard]] HANDLE handle() const { return handle_; }

 private:
  HANDLE handle_ = ::CreateEventW(nullptr, TRUE, FALSE, nullptr);
};

/// Waits for a call that returned `done`.
Moved outcome_of(BOOL done, int file, OVERLAPPED& place) {
  DWORD bytes = 0;
  const bool has_begun = done != 0 || ::GetLastError() == ERROR_IO_PENDING;
  if (has_begun && ::GetOverlappedResult(LongToHandle(file), &place, &bytes, TRUE) != 0) return {bytes, 0};
  return {0, ::GetLastError()};
}

/// `call` is ReadFile or WriteFile.
template <class Call, class Byte>
Moved transfer(Call call, int file, std::uint64_t offset, std::span<Byte> bytes) {
  const Event ended;
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  place.hEvent = ended.handle();
  const auto count = static_cast<DWORD>(std::min(bytes.size(), most_bytes));
  return outcome_of(call(LongToHandle(file), bytes.data(), count, nullptr, &place), file, place);
}

/// False where the file system does not know the request.
bool control(int file, DWORD request, void* input = nullptr, DWORD input_bytes = 0) {
  const Event ended;
  OVERLAPPED place{};
  place.hEvent = ended.handle();
  const BOOL done = ::DeviceIoControl(LongToHandle(file), request, input, input_bytes, nullptr, 0, nullptr, &place);
  return outcome_of(done, file, place).cause == 0;
}

std::string unique_ending() {
  static std::atomic<unsigned> count = 0;
  return fmt::format("-{}-{}-{}", ::GetCurrentProcessId(), ::GetTickCount64(), ++count);
}

/// Replaces even a file that is open, in one step, on NTFS from Windows 10 on.
bool rename_as_posix(const std::filesystem::path& from, const std::filesystem::path& to) {
  constexpr auto rename_with_flags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);  // FileRenameInfoEx
  constexpr DWORD replace_even_if_open = 3;
  const std::wstring name = std::filesystem::absolute(to).native();
  std::vector<std::byte> bytes(sizeof(FILE_RENAME_INFO) + name.size() * sizeof(wchar_t));
  std::memcpy(bytes.data(), &replace_even_if_open, sizeof(DWORD));
  reinterpret_cast<FILE_RENAME_INFO*>(bytes.data())->FileNameLength = name.size() * sizeof(wchar_t);
  std::memcpy(bytes.data() + offsetof(FILE_RENAME_INFO, FileName), name.data(), name.size() * sizeof(wchar_t));
  const int file = open_shared(from, DELETE, OPEN_EXISTING);
  if (file == -1) return false;
  const bool renamed =
      ::SetFileInformationByHandle(LongToHandle(file), rename_with_flags, bytes.data(), bytes.size()) != 0;
  ::CloseHandle(LongToHandle(file));
  return renamed;
}

bool rename_plainly(const std::filesystem::path& from, const std::filesystem::path& to) {
  return ::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

/// Elsewhere an open file cannot be replaced, but it can be moved aside. For that moment the name is free.
bool rename_in_two_steps(const std::filesystem::path& from, const std::filesystem::path& to) {
  const std::filesystem::path aside = std::filesystem::path(to) += ".old" + unique_ending();
  if (!rename_plainly(to, aside)) return false;
  if (rename_plainly(from, to)) {
    ::DeleteFileW(aside.c_str());
    return true;
  }
  const DWORD cause = ::GetLastError();
  rename_plainly(aside, to);
  ::SetLastError(cause);
  return false;
}

}  // namespace

std::optional<File> File::open_to_read(const std::filesystem::path& path) {
  int file = -1;
  const DWORD cause =
      persist([&] { return (file = open_shared(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_OVERLAPPED)) != -1; });
  if (cause == 0) return File(path, file);
  if (is_absent(cause)) return std::nullopt;
  fail_on(path, "open", cause);
}

File File::open_to_write(const std::filesystem::path& path) {
  int file = -1;
  const DWORD cause = persist([&] {
    return (file = open_shared(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_OVERLAPPED)) != -1;
  });
  if (cause != 0) fail_on(path, "create", cause);
  return {path, file};
}

std::optional<File> File::create_new(const std::filesystem::path& path) {
  const int file = open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_OVERLAPPED);
  if (file != -1) return File(path, file);
  const DWORD cause = ::GetLastError();
  // A folder of that name only denies access.
  if (cause == ERROR_FILE_EXISTS || ::GetFileAttributesW(path.c_str()) != INVALID_FILE_ATTRIBUTES) return std::nullopt;
  fail_on(path, "create", cause);
}

File File::open_scratch(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / ("scratch" + unique_ending());
  const int file =
      open_shared(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_OVERLAPPED | FILE_FLAG_DELETE_ON_CLOSE);
  if (file == -1) fail_on(path, "create");
  control(file, FSCTL_SET_SPARSE);
  return {path, file};
}

File::~File() {
  if (descriptor_ != -1) ::CloseHandle(LongToHandle(descriptor_));
}

FileVersion File::version() const {
  BY_HANDLE_FILE_INFORMATION status{};
  if (::GetFileInformationByHandle(LongToHandle(descriptor_), &status) == 0) fail_on(path_, "read");
  const auto joined = [](DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; };
  const FILETIME written = status.ftLastWriteTime;
  return {status.dwVolumeSerialNumber, joined(status.nFileIndexHigh, status.nFileIndexLow),
          joined(status.nFileSizeHigh, status.nFileSizeLow),
          static_cast<std::int64_t>(joined(written.dwHighDateTime, written.dwLowDateTime))};
}

std::size_t File::read_into(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const auto [got, cause] = transfer(::ReadFile, descriptor_, offset + done, bytes.subspan(done));
    if (cause != 0 && cause != ERROR_HANDLE_EOF) fail_on(path_, "read", cause);
    if (got == 0) break;
    done += got;
  }
  return done;
}

void File::write(std::uint64_t offset, ByteSpan bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const auto [put, cause] = transfer(::WriteFile, descriptor_, offset + done, bytes.subspan(done));
    if (cause != 0) fail_on(path_, "write", cause);
    done += put;
  }
}

void File::resize(std::uint64_t size) const {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
  if (::SetFileInformationByHandle(LongToHandle(descriptor_), FileEndOfFileInfo, &end, sizeof(end)) == 0) {
    fail_on(path_, "write");
  }
}

void File::discard(std::uint64_t offset, std::uint64_t size) const {
  FILE_ZERO_DATA_INFORMATION range{};
  range.FileOffset.QuadPart = static_cast<LONGLONG>(offset);
  range.BeyondFinalZero.QuadPart = static_cast<LONGLONG>(offset + size);
  if (control(descriptor_, FSCTL_SET_SPARSE)) control(descriptor_, FSCTL_SET_ZERO_DATA, &range, sizeof(range));
}

void File::sync() const {
  if (::FlushFileBuffers(LongToHandle(descriptor_)) == 0) fail_on(path_, "write");
}

bool File::try_lock() const {
  // A locked byte cannot be read by others, so this is one that no file reaches.
  OVERLAPPED place{};
  place.OffsetHigh = 1 << 30;
  const DWORD at_once = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
  const Event ended;
  place.hEvent = ended.handle();
  const DWORD cause =
      outcome_of(::LockFileEx(LongToHandle(descriptor_), at_once, 0, 1, 0, &place), descriptor_, place).cause;
  if (cause != 0 && cause != ERROR_LOCK_VIOLATION) fail_on(path_, "lock", cause);
  return cause == 0;
}

bool File::still_at_path() const {
  const File named(path_, open_shared(path_, 0, OPEN_EXISTING));
  if (named.descriptor_ == -1) return false;
  const FileVersion theirs = named.version();
  const FileVersion ours = version();
  return theirs.device == ours.device && theirs.number == ours.number;
}

void move_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  const DWORD cause = persist([&] {
    if (rename_as_posix(from, to) || rename_plainly(from, to)) return true;
    if (::GetLastError() != ERROR_ACCESS_DENIED) return false;
    const bool kept = (::GetFileAttributesW(to.c_str()) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) != 0;
    ::SetLastError(ERROR_ACCESS_DENIED);
    return !kept && rename_in_two_steps(from, to);
  });
  if (cause != 0) fail_on(to, "write", cause);
}

// Windows has no call for this. NTFS logs changes of names in order, so a power cut may undo the last but tears none.
void sync_folder_of(const std::filesystem::path& /*entry*/) {}

bool may_write_in(const std::filesystem::path& folder) {
  const int file = open_shared(folder.empty() ? "." : folder, FILE_ADD_FILE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (file != -1) return ::CloseHandle(LongToHandle(file)) != 0;
  return is_absent(::GetLastError()) && folder.has_relative_path() && may_write_in(folder.parent_path());
}

}  // namespace crownhead
