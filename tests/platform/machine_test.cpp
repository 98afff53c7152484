#include "platform/machine.hpp"

#include "platform/cgroup.hpp"
#include "platform/processor.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

/// The limits on a machine with these lines in /proc/self/cgroup, and these files under /sys/fs/cgroup.
[[maybe_unused]] CgroupLimits limits_with(const std::string& groups, const std::map<std::string, std::string>& files) {
  const TempFolder root;
  const auto put = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    write_file(root.path() / name, text + '\n');
  };
  put("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) put("sys/fs/cgroup/" + name, text);
  return CgroupLimits::read(root.path());
}

}  // namespace

#ifdef __linux__
TEST_CASE("The lowest memory limit of a cgroup and those above it holds", "[platform]") {
  CHECK(limits_with("0::/a/b", {{"a/b/memory.max", "900"}, {"a/b/memory.high", "700"}}).memory == 700);
  CHECK(limits_with("0::/a/b", {{"a/b/memory.max", "900"}, {"a/b/memory.high", "max"}}).memory == 900);
  CHECK(limits_with("0::/a/b", {{"a/b/memory.max", "900"}, {"a/memory.max", "500"}}).memory == 500);
  CHECK(!limits_with("0::/a", {{"a/memory.max", "max"}, {"other/memory.max", "500"}}).memory);
  // A container sees its own group at the top, whatever the host calls it.
  CHECK(limits_with("4:memory:/docker/1f\n0::/", {{"memory/memory.limit_in_bytes", "300"}}).memory == 300);
}

TEST_CASE("A cgroup's path may have colons", "[platform]") {
  const std::string group = "pod.slice:cri-containerd:1f";
  CHECK(limits_with("0::/" + group, {{group + "/memory.max", "900"}}).memory == 900);
  CHECK(limits_with("4:blkio,memory:/" + group, {{"memory/" + group + "/memory.limit_in_bytes", "800"}}).memory == 800);
}

TEST_CASE("A cgroup's quota of processor time is rounded up to cores", "[platform]") {
  CHECK(limits_with("0::/a", {{"a/cpu.max", "150000 100000"}}).cores == 2);
  CHECK(limits_with("0::/a", {{"a/cpu.max", "400000 100000"}, {"cpu.max", "1000 100000"}}).cores == 1);
  CHECK(!limits_with("0::/a", {{"a/cpu.max", "max 100000"}}).cores);
  const auto version_1 = [](const std::string& quota) {
    return limits_with("3:cpuset:/\n2:cpu,cpuacct:/a",
                       {{"cpu/a/cpu.cfs_quota_us", quota}, {"cpu/a/cpu.cfs_period_us", "50000"}});
  };
  CHECK(version_1("150000").cores == 3);
  CHECK(!version_1("-1").cores);
}
#endif

TEST_CASE("A file system that reports no size is not taken as full", "[platform]") {
#ifdef __linux__
  // Like ramfs it has no blocks, and it needs no right to mount.
  const std::uintmax_t capacity = std::filesystem::space("/proc").capacity;
  REQUIRE((capacity == 0 || capacity == ~std::uintmax_t{0}));  // the latter is libc++'s word for 0
  CHECK(!free_disk("/proc/tables"));
#endif
  CHECK(free_disk(TempFolder().path() / "not/yet").value_or(0) > 0);
}

TEST_CASE("A processor that deposits bits slowly runs the portable code, unless told otherwise", "[platform]") {
  using enum InstructionSet;
  const Processor zen_2{.supported = avx2, .deposits_slowly = true};
  CHECK(zen_2.choose("") == portable);
  CHECK(zen_2.choose("avx2") == avx2);
  CHECK(zen_2.choose("avx512") == avx2);
  const Processor zen_4{.supported = avx512};
  CHECK(zen_4.choose("") == avx512);
  CHECK(zen_4.choose("portable") == portable);
  CHECK_THROWS_WITH(zen_4.choose("sse"), ContainsSubstring("CROWNHEAD_ISA"));
}

#if defined(__linux__) && defined(__x86_64__)
TEST_CASE("The processor has the instructions that the system reports", "[platform]") {
  const std::string report = read_file("/proc/cpuinfo");
  const auto has = [&](const std::string& flag) { return report.find(' ' + flag) != std::string::npos; };
  const InstructionSet supported = Processor::of_this_machine().supported;
  CHECK((supported >= InstructionSet::avx2) == (has("avx2") && has("bmi2")));
  CHECK((supported == InstructionSet::avx512) == has("avx512_vbmi2"));
}
#endif

}  // namespace crownhead::test
