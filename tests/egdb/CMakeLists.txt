target_link_libraries(egdb_tests PRIVATE crownhead::egdb_8x8 crownhead::egdb_intl)
