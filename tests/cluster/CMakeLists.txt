add_test(NAME several_clusters COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/several-clusters")
