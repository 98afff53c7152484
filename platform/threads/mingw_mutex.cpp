// MinGW's mutex goes to sleep in the kernel as soon as it finds itself locked, though ours are held for a moment only.
// The linker puts this function, which tries for a while first, in the place of its own.

#ifdef __MINGW32__
#include <pthread.h>

namespace crownhead {

int lock_or_sleep(pthread_mutex_t* mutex) asm("__real_pthread_mutex_lock");
int lock_patiently(pthread_mutex_t* mutex) asm("__wrap_pthread_mutex_lock");

int lock_patiently(pthread_mutex_t* mutex) {
  constexpr int tries = 2000;
  for (int nth = 0; nth < tries; ++nth) {
    if (::pthread_mutex_trylock(mutex) == 0) return 0;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return lock_or_sleep(mutex);
}

}  // namespace crownhead
#endif
