#pragma once

#include "crownhead/analysis/book.hpp"
#include "oracle/answer_json.hpp"

namespace crownhead {

/// As `crownhead check --json` prints it, but for the key `file`.
[[nodiscard]] Json report_json(const PdnGame& game, const GameReport& report);
/// One of its `remarks`.
[[nodiscard]] Json remark_json(const Referee& referee, const MoveRemark& remark);

}  // namespace crownhead
