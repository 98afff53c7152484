#pragma once

#include <cstddef>

namespace crownhead {

/// The unit in which the system gives memory and takes it back.
[[nodiscard]] std::size_t system_page_bytes();

/// Gives the system the pages that the heap holds and does not use.
void trim_heap();

}  // namespace crownhead
