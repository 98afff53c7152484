#pragma once

#include <functional>

#include "cli/command.hpp"
#include "crownhead/oracle/library.hpp"

namespace crownhead::cli {

/// Shows a build's progress on standard error: in place on a terminal, else a line now and then.
[[nodiscard]] std::function<void(const Progress&)> progress_printer();

/// Spaces out lines of progress: further apart the longer the work has run, within bounds that are in seconds.
class ReportPace {
 public:
  explicit ReportPace(double shortest = 5, double longest = 60) : shortest_(shortest), longest_(longest) {}

  /// Whether to print one after so many seconds of work. A time that goes back is that of new work.
  [[nodiscard]] bool is_due(double seconds);

 private:
  double shortest_;
  double longest_;
  double shown_at_ = 0;
  double latest_ = 0;
};

/// "41 tables, 6,408,836 positions"
[[nodiscard]] std::string size_text(const Plan& plan);

/// What --pieces and the MATERIAL arguments ask for together.
[[nodiscard]] std::vector<Material> chosen_materials(const Variant& variant, std::optional<std::int64_t> pieces,
                                                     std::optional<std::int64_t> per_side,
                                                     const std::vector<std::string>& names);

/// Builds small tables unasked, and says so; or never, if `allowed` is false. It makes no search.
[[nodiscard]] Budget building_budget(const Common& common, bool allowed = true);

/// --prove, as every command takes it.
struct ProveOption {
  std::optional<double> seconds;

  [[nodiscard]] Argument argument() {
    return {"--prove", &seconds, "The most time to search a position that no table has; 0 for none (a brief search)",
            "SECONDS"};
  }

  /// As building_budget(), with searches. `briefly` says whether there is a brief one when the option is not given.
  [[nodiscard]] Budget budget(const Common& common, bool builds, bool briefly) const;
};

}  // namespace crownhead::cli
