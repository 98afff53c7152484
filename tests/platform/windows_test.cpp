#ifdef _WIN32
#include "platform/file.hpp"
#include "platform/mapped_words.hpp"
#include "platform/windows/system.hpp"
#include "tests/support/support.hpp"

// It needs windows.h first.
#include <winternl.h>

namespace crownhead::test {

TEST_CASE("Memory that is only reserved is not charged, and is given back whole", "[platform]") {
  const auto state_at = [](const void* place) {
    MEMORY_BASIC_INFORMATION region{};
    ::VirtualQuery(place, &region, sizeof(region));
    return region.State;
  };
  MappedWords words = reserve_words(std::size_t{1} << 29);
  std::uint64_t* const first = words.get();
  commit_words({first, 512});
  first[511] = 1;
  CHECK(state_at(first) == MEM_COMMIT);
  CHECK(state_at(first + 512) == MEM_RESERVE);
  words.reset();
  CHECK(state_at(first + 512) == MEM_FREE);
}

TEST_CASE("A file is not opened for synchronous use, in which threads would read it in turn", "[platform]") {
  const TempFolder folder;
  write_file(folder.path() / "table", "text");
  const File file = File::open_to_read(folder.path() / "table").value();
  int found = 0;
  for (LONG number = 4; number < 4096; number += 4) {
    BY_HANDLE_FILE_INFORMATION status{};
    if (::GetFileType(LongToHandle(number)) != FILE_TYPE_DISK) continue;
    ::GetFileInformationByHandle(LongToHandle(number), &status);
    if ((std::uint64_t{status.nFileIndexHigh} << 32 | status.nFileIndexLow) != file.version().number) continue;
    IO_STATUS_BLOCK result{};
    ULONG mode = 0;
    REQUIRE(::NtQueryInformationFile(LongToHandle(number), &result, &mode, sizeof(mode), FileModeInformation) == 0);
    CHECK((mode & (FILE_SYNCHRONOUS_IO_ALERT | FILE_SYNCHRONOUS_IO_NONALERT)) == 0);
    ++found;
  }
  CHECK(found == 1);
}

}  // namespace crownhead::test
#endif
