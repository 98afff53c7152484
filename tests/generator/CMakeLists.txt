foreach(set avx2 avx512)
  add_test(NAME generator_${set} COMMAND generator_tests "[${set}]")
  set_tests_properties(generator_${set} PROPERTIES SKIP_REGULAR_EXPRESSION "not tested: this processor lacks" ENVIRONMENT
                       "TSAN_OPTIONS=halt_on_error=1 suppressions=${PROJECT_SOURCE_DIR}/tests/support/tsan.supp")
endforeach()
