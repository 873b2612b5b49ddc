include("${PROJECT_SOURCE_DIR}/cmake/Bats.cmake")
course_add_bats_tests(setup setup.bats)
course_add_bats_tests(setup toolchain.bats)
