#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crownhead {

/// Any bytes as text in XML or HTML. What is not UTF-8 becomes U+FFFD, and a control character a blank.
[[nodiscard]] std::string markup_text(std::string_view text);

/// The text cut into lines that take at most so many ems in a sans-serif font, at blanks where there are any.
[[nodiscard]] std::vector<std::string_view> wrapped_lines(std::string_view text, double ems);

}  // namespace crownhead
