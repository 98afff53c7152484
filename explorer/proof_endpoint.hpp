#pragma once

#include "oracle/answer_json.hpp"
#include "explorer/collection.hpp"

namespace crownhead::explorer {

/// What one more turn of the server's prover has made certain, and apart from that, a brief search's guess.
[[nodiscard]] Json proof_body(Collection& collection, const Inquiry& inquiry, const Position& position);

}  // namespace crownhead::explorer
