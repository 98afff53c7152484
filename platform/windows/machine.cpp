#include "platform/machine.hpp"

#include <algorithm>

#include "platform/windows/system.hpp"

namespace crownhead {

std::uint64_t machine_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof(status)};
  ::GlobalMemoryStatusEx(&status);
  std::uint64_t bytes = status.ullTotalPhys;
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  if (::QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof(job), nullptr) != 0) {
    const DWORD limits = job.BasicLimitInformation.LimitFlags;
    if ((limits & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) bytes = std::min(bytes, job.JobMemoryLimit);
    if ((limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0) bytes = std::min(bytes, job.ProcessMemoryLimit);
  }
  return bytes;
}

std::optional<std::uint64_t> free_disk(const std::filesystem::path& folder) {
  std::error_code fault;
  for (std::filesystem::path place = std::filesystem::absolute(folder, fault);; place = place.parent_path()) {
    // The name of a network share must end in a backslash.
    if (ULARGE_INTEGER bytes; ::GetDiskFreeSpaceExW((place / "").c_str(), &bytes, nullptr, nullptr) != 0) {
      return bytes.QuadPart;
    }
    if (!place.has_relative_path()) return std::nullopt;
  }
}

}  // namespace crownhead
