#pragma once

#include "crownhead/analysis/book.hpp"

namespace crownhead {

/// Sets the verdict of a game that has been examined.
inline void pass_verdict(GameReport& report) {
  if (report.fault) {
    report.verdict = BookVerdict::invalid;
  } else if (report.claimed && excludes(report.proof, *report.claimed)) {
    report.verdict = BookVerdict::refuted;
  } else if (report.claimed && report.value) {
    report.verdict = BookVerdict::agrees;
  }
}

}  // namespace crownhead
