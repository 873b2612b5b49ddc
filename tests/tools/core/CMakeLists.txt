include("${PROJECT_SOURCE_DIR}/cmake/Bats.cmake")
course_add_bats_tests(cache cache.bats)
course_add_test(core-builder SOURCES builder_test.cpp LIBRARIES course::core LABELS cache)
