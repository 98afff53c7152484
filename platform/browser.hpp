#pragma once

#include <string>

namespace crownhead {

/// Shows a web address in the user's browser, and does not wait for it. False if none can be started.
[[nodiscard]] bool open_in_browser(const std::string& url);

}  // namespace crownhead
