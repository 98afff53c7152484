# A target of its own, so that an engine which only probes needs no oneTBB.
crownhead_library(threads USES platform LINKS fmt::fmt TBB::tbb Threads::Threads)

set_source_files_properties(parallel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CROWNHEAD_SANITIZE MATCHES "thread")
  # The sanitizer cannot see inside the system's oneTBB, so this one file tells it what oneTBB guarantees.
  set_source_files_properties(parallel.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=thread;-DCROWNHEAD_TSAN")
endif()

if(MINGW)
  target_link_options(crownhead_threads INTERFACE "LINKER:--wrap=pthread_mutex_lock,--undefined=__wrap_pthread_mutex_lock")
endif()
