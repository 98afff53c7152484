#pragma once

#include <chrono>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>

#include "crownhead/rules/variant.hpp"

namespace crownhead {

struct HubOptions {
  /// If neither this nor the client names one, a position of 32 squares is English and any other international.
  std::optional<Variant> variant;
  /// Where the tables are; none are used if it is empty.
  std::filesystem::path folder;
  std::string version;
  /// The time between two lines of one reply, for clients that lose lines which arrive together.
  std::chrono::milliseconds line_gap{50};
  /// Whether to tell the client if `folder` does not exist. It is always told of a folder that it named itself.
  bool folder_expected = false;
  /// What values and moves obey until the client names another set: auto, none, official or lidraughts.
  std::string draw_rules = "auto";
};

/// Acts as a Hub engine until `quit`, the end of the input, or a failure of the output; docs/hub.md has the protocol.
/// A bad line is answered with `error` and ends nothing. A second thread writes to `output` while this one reads.
void serve_hub(std::istream& input, std::ostream& output, const HubOptions& options);

}  // namespace crownhead
