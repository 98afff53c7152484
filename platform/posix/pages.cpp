#include "platform/pages.hpp"

#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace crownhead {

std::size_t system_page_bytes() { return static_cast<std::size_t>(::getpagesize()); }

void trim_heap() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace crownhead
