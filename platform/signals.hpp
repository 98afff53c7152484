#pragma once

// Each of these changes the whole process, so they are for programs and not for libraries.

namespace crownhead {

/// Lets a closed pipe end the program in silence, as it ends any filter, even under a parent that ignores the signal.
void end_with_closed_pipe();

/// Lets a limit on file size fail the write, with a message, rather than kill the process.
void outlive_file_size_limit();

/// Keeps Ctrl-C and other requests to end for wait_for_request_to_end(). Threads inherit this, so call it before any
/// of them starts.
void hold_requests_to_end();
/// After it returns, a second request ends the process at once.
void wait_for_request_to_end();

}  // namespace crownhead
