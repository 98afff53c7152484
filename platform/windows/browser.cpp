#include "platform/browser.hpp"

#include <filesystem>

#include "platform/windows/system.hpp"
// After windows.h, which these need.
#include <objbase.h>
#include <shellapi.h>

namespace crownhead {

bool open_in_browser(const std::string& url) {
  const std::wstring address = std::filesystem::path(url).wstring();
  const bool initialised = SUCCEEDED(::CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE));
  SHELLEXECUTEINFOW order{.cbSize = sizeof(order),
                          .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                          .lpVerb = L"open",
                          .lpFile = address.c_str(),
                          .nShow = SW_SHOWNORMAL};
  const bool started = ::ShellExecuteExW(&order) != 0;
  if (initialised) ::CoUninitialize();
  return started;
}

}  // namespace crownhead
