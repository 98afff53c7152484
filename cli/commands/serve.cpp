#include <fmt/format.h>

#include <algorithm>

#include "cli/building.hpp"
#include "cli/json.hpp"
#include "explorer/server.hpp"
#include "platform/browser.hpp"
#include "platform/signals.hpp"
#include "platform/user.hpp"

namespace crownhead::cli {
namespace {

class ServeCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Serve the endgame explorer and its HTTP API"; }

  std::vector<Argument> arguments() override {
    return {{"--port", &port_, "The port to listen on; 0 for any that is free (8080)", "N"},
            {"--host", &host_, "The address to listen on; 0.0.0.0 lets other machines in (127.0.0.1)", "ADDRESS"},
            {"--allow-origin", &origin_, "A site whose pages may call the API, or * for all (none)", "ORIGIN"},
            {"--build-seconds", &build_seconds_, "The most CPU time for one build on demand (20 on loopback, else 0)",
             "SECONDS"},
            {"--prove", &proof_seconds_,
             "The longest search for a proof that a request may ask for (10; 0 with --no-generate)", "SECONDS"},
            {"--no-generate", &no_generate_, "Never build a table"},
            {"--open", &open_, "Open the explorer in the browser (on Windows, unless --json is given)"},
            {"--no-open", &no_open_, "Do not open the browser"}};
  }

  ExitStatus run(const Common& common) override {
    if (open_ && no_open_) throw UsageError("--open and --no-open do not go together");
    hold_requests_to_end();
    const explorer::Server server(table_options(common), server_options());
    if (common.json) {
      print_json({{"url", server.url()}, {"port", server.port()}});
    } else {
      print_line(fmt::format("The explorer is at {} (Ctrl-C stops it)", server.url()));
      if (common.folder != default_folder()) {
        print_line("For the commands that it gives, set CROWNHEAD_DIR to " +
                   command_word(std::filesystem::absolute(common.folder).string()));
      }
    }
    flush_output();
    if (!builds() && !no_generate_)
      report("other machines can reach this server, so it builds no tables; --build-seconds allows that");
    if (open_ || (on_windows && !common.json && !no_open_)) show(server);
    wait_for_request_to_end();
    return ExitStatus::done;
  }

 private:
  /// Strangers may use the disk only if the owner says how much.
  [[nodiscard]] bool builds() const {
    return !no_generate_ && (build_seconds_ || !host_ || explorer::is_loopback(*host_));
  }

  void show(const explorer::Server& server) const {
    const bool everywhere = host_ == "0.0.0.0" || host_ == "::";  // no address that a browser can go to
    const std::string url = everywhere ? fmt::format("http://localhost:{}/", server.port()) : server.url();
    if (!open_in_browser(url)) report("cannot start a browser; open that address in one");
  }

  [[nodiscard]] explorer::CollectionOptions table_options(const Common& common) const {
    explorer::CollectionOptions options{common.folder, common.variant, building_budget(common, builds())};
    options.draw_rules = common.draw_rules;
    options.proof_seconds = proof_seconds_.value_or(no_generate_ ? 0 : options.proof_seconds);
    if (const bool in_range = options.proof_seconds >= 0 && options.proof_seconds <= 60; !in_range) {
      throw UsageError("--prove takes a number from 0 to 60");
    }
    if (!build_seconds_) return options;
    if (no_generate_) throw UsageError("--build-seconds and --no-generate do not go together");
    if (const bool in_range = *build_seconds_ >= 0 && *build_seconds_ <= 3600; !in_range) {
      throw UsageError("--build-seconds takes a number from 0 to 3600");
    }
    options.total_cpu_seconds *= *build_seconds_ / options.budget.max_cpu_seconds;
    options.budget.max_cpu_seconds = *build_seconds_;
    return options;
  }

  [[nodiscard]] explorer::ServerOptions server_options() const {
    if (port_ && (*port_ < 0 || *port_ > 65535)) throw UsageError("--port takes a number from 0 to 65535");
    explorer::ServerOptions options{.allowed_origin = origin_.value_or("")};
    if (port_) options.port = static_cast<int>(*port_);
    if (host_) options.host = *host_;
    if (build_seconds_) {
      const std::chrono::milliseconds for_builds(static_cast<std::int64_t>(3000 * *build_seconds_));
      options.answer_time = std::max(options.answer_time, for_builds);
    }
    return options;
  }

  std::optional<std::int64_t> port_;
  std::optional<std::string> host_;
  std::optional<std::string> origin_;
  std::optional<double> build_seconds_;
  std::optional<double> proof_seconds_;
  bool no_generate_ = false;
  bool open_ = false;
  bool no_open_ = false;
};

}  // namespace

std::unique_ptr<Command> serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace crownhead::cli
