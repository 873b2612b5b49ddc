# Plain C++ on the host.
add_model(cxx EXTENSIONS .cpp GROUP core)
add_model_run(cxx cpu
    LABEL "the CPU"
    COMPILE "${CMAKE_CXX_COMPILER}" -std=c++20 -O2 ${COURSE_COMPILE}
    WARNINGS gcc)
