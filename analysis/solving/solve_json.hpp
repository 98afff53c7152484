#pragma once

#include "crownhead/analysis/solve.hpp"
#include "oracle/answer_json.hpp"

namespace crownhead {

/// As `crownhead solve --json` prints it.
[[nodiscard]] inline Json solved_json(const Referee& referee, const Solved& solved) {
  Json json = answer_json(referee, solved.answer);
  json["nodes"] = solved.nodes;
  json["seconds"] = solved.seconds;
  json["kept_work"] = solved.kept_work ? Json(solved.kept_work->string()) : Json();
  json["certified_positions"] = solved.certified_positions ? Json(*solved.certified_positions) : Json();
  return json;
}

}  // namespace crownhead
