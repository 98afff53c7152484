#include "platform/console.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "platform/windows/system.hpp"

namespace crownhead {
namespace {

HANDLE handle_of(std::FILE* stream) {
  return reinterpret_cast<HANDLE>(::_get_osfhandle(::_fileno(stream)));  // NOLINT(performance-no-int-to-ptr)
}

/// Opens without asking for any access, so it disturbs nobody.
template <class Question>
bool ask_about(const std::filesystem::path& path, Question question) {
  const HANDLE file = ::CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) return false;
  const bool answer = question(file);
  ::CloseHandle(file);
  return answer;
}

/// The console outlives the program, so it gets its code page back.
UINT console_code_page = 0;

void restore_code_page() {
  std::fflush(stdout);
  ::SetConsoleOutputCP(console_code_page);
}

BOOL WINAPI restore_code_page_before_ending(DWORD /*request*/) {
  ::SetConsoleOutputCP(console_code_page);
  return FALSE;
}

/// What is typed comes as bytes only in the console's code page, which lacks most letters. Empty at the end.
std::string read_typed(HANDLE console) {
  std::array<wchar_t, 4096> typed;
  DWORD count = 0;
  constexpr wchar_t control_z = 26;
  if (::ReadConsoleW(console, typed.data(), typed.size(), &count, nullptr) == 0) return "";
  return count > 0 && typed[0] == control_z ? "" : utf8_of({typed.data(), count});
}

}  // namespace

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(handle_of(stream), &mode) != 0;
}

bool write_text(std::FILE* stream, std::string_view text) {
  if (text.empty()) return true;
  if (::_isatty(::_fileno(stream)) == 0 || !is_terminal(stream)) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  }
  // The C library may hand a console one byte at a time, which not every console puts together again.
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  std::fflush(stream);
  DWORD written = 0;
  if (::WriteConsoleW(handle_of(stream), wide.data(), wide.size(), &written, nullptr) != 0) return true;
  errno = EIO;
  return false;
}

bool is_same_file(const std::filesystem::path& path, std::FILE* stream) {
  return ask_about(path, [&](HANDLE file) {
    BY_HANDLE_FILE_INFORMATION named{};
    BY_HANDLE_FILE_INFORMATION connected{};
    return ::GetFileType(handle_of(stream)) == FILE_TYPE_DISK && ::GetFileInformationByHandle(file, &named) != 0 &&
           ::GetFileInformationByHandle(handle_of(stream), &connected) != 0 &&
           named.dwVolumeSerialNumber == connected.dwVolumeSerialNumber &&
           named.nFileIndexHigh == connected.nFileIndexHigh && named.nFileIndexLow == connected.nFileIndexLow;
  });
}

bool is_special_file(const std::filesystem::path& path) {
  std::error_code fault;
  // Windows turns CON, NUL and their like into names of this form, which pipes have too.
  return std::filesystem::absolute(path, fault).native().starts_with(LR"(\\.\)") ||
         std::filesystem::is_directory(path, fault) ||
         ask_about(path, [](HANDLE file) { return ::GetFileType(file) != FILE_TYPE_DISK; });
}

void reserve_standard_streams() {
  for (std::FILE* const stream : {stdin, stdout, stderr}) ::_setmode(::_fileno(stream), _O_BINARY);
  if (!is_terminal(stdout) && !is_terminal(stderr)) return;
  for (std::FILE* const stream : {stdout, stderr}) {
    if (DWORD mode = 0; ::GetConsoleMode(handle_of(stream), &mode) != 0) {
      ::SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }
  console_code_page = ::GetConsoleOutputCP();
  ::SetConsoleOutputCP(CP_UTF8);
  std::atexit(restore_code_page);
  ::SetConsoleCtrlHandler(restore_code_page_before_ending, TRUE);
}

std::size_t InputStream::read(std::span<char> buffer) const {
  std::FILE* const stream = file_ ? file_.get() : stdin;
  if (is_terminal(stream)) {
    static std::string typed;
    if (typed.empty()) typed = read_typed(handle_of(stream));
    const std::size_t count = typed.copy(buffer.data(), buffer.size());
    typed.erase(0, count);
    return count;
  }
  const int count = ::_read(::_fileno(stream), buffer.data(), std::min<std::size_t>(buffer.size(), INT_MAX));
  if (count < 0) fail();
  return count;
}

}  // namespace crownhead
