foreach(set avx2 avx512)
  add_test(NAME generator_${set} COMMAND generator_tests "[${set}]")
  set_tests_properties(generator_${set} PROPERTIES SKIP_REGULAR_EXPRESSION "not tested: this processor lacks" ENVIRONMENT
                       "TSAN_OPTIONS=halt_on_error=1 suppressions=${PROJECT_SOURCE_DIR}/tests/support/tsan.supp")
endforeach()

# What generator_tests tries on a few games, on all of them.
if(NOT CROWNHEAD_SANITIZE)
  add_test(NAME every_game COMMAND generator_tests "[games]")
  set_tests_properties(every_game PROPERTIES ENVIRONMENT CROWNHEAD_EVERY_GAME=1 COST 200)
endif()
