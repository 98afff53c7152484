#include "platform/pages.hpp"

#include "platform/windows/system.hpp"

namespace crownhead {

std::size_t system_page_bytes() {
  static const std::size_t bytes = [] {
    SYSTEM_INFO system;
    ::GetSystemInfo(&system);
    return system.dwPageSize;
  }();
  return bytes;
}

void trim_heap() { ::HeapCompact(::GetProcessHeap(), 0); }

}  // namespace crownhead
