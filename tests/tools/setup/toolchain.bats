#!/usr/bin/env bats
# How set-up copes with other systems: their compilers, and the packages that they lack.
# shellcheck disable=SC2030,SC2031,SC2154  # Each test has its own process, and `run` sets $stderr.

bats_require_minimum_version 1.7.0
# shellcheck source=tests/tools/setup/sandbox.bash
source "$BATS_TEST_DIRNAME/sandbox.bash"

@test "an nvcc that compiles is kept and is tried only once" {
    own_nvcc cuda
    MOCK_CUDA=12.0 run -0 install cuda
    [[ ! -s calls ]]
    chosen "$SANDBOX/cuda/bin/nvcc" "$SANDBOX/bin/g++"
    run -0 install cuda
    [[ $(grep -c . compiled) == 1 ]]
}

@test "an nvcc older than 12 is refused" {
    own_nvcc cuda
    MOCK_CUDA=11.8 MOCK_UID=1000 run -1 install cuda
    [[ $output == *"Cannot use $SANDBOX/cuda/bin/nvcc"*'needs CUDA 12.0 or later'* ]]
}

@test "an nvcc that compiles nothing is replaced with the reason" {
    own_nvcc cuda
    touch cuda/bin/broken
    run -0 install cuda
    [[ $output == *'exception specification is incompatible'* ]]
    chosen "$checkout/.toolchains/cuda/bin/nvcc" "$SANDBOX/bin/g++"
}

@test "an older GCC that is already installed is used" {
    own_nvcc cuda
    with g++-11 g++-12 g++-13
    MOCK_NEWEST_GXX=12 run -0 install cuda
    [[ ! -s calls ]]
    chosen "$SANDBOX/cuda/bin/nvcc" "$SANDBOX/bin/g++-12"
}

@test "the newest GCC that nvcc accepts and apt offers is installed" {
    MOCK_GXX=16 MOCK_NOT_OFFERED=g++-15 run -0 install cuda
    chosen "$checkout/.toolchains/cuda/bin/nvcc" "$SANDBOX/bin/g++-14"
}

@test "the cure for a GCC that is too new works" {
    own_nvcc cuda
    export MOCK_UID=1000 MOCK_GXX=16
    run -1 install cuda
    [[ $output == *'Install g++ 15 or older'*CUDAHOSTCXX* ]]
    mkdir opt && ln -s "$tests/mock" opt/g++-15
    CUDAHOSTCXX=$SANDBOX/opt/g++-15 run -0 install cuda
    run -0 install cuda
    chosen "$SANDBOX/cuda/bin/nvcc" "$SANDBOX/opt/g++-15"
}

@test "a new C library gets a newer nvcc" {
    MOCK_GLIBC=2.42 run -0 install cuda
    grep -E '^pip3 .*nvcc-requirements-new-glibc.txt' calls
}

@test "an nvcc that is put on PATH later takes over" {
    run -0 course
    own_nvcc cuda-12
    PATH=$SANDBOX/cuda-12/bin:$PATH run -0 course
    grep -E '^cmake -S' calls
    run -0 course
    chosen "$SANDBOX/cuda-12/bin/nvcc" "$SANDBOX/bin/g++"
    [[ $(grep -cE '^cmake -S' calls) == 0 ]]
}

@test "software that someone else installs is noticed" {
    run -0 course
    touch installed/hip-pkg
    run -0 course
    grep -E '^cmake -S' calls
}

@test "an old CMake is replaced from PyPI" {
    list core <<<'command:cmake>=3.25  cmake  cmake'
    MOCK_CMAKE=3.22 run -0 install core
    [[ -x $checkout/.toolchains/cmake/bin/cmake ]]
    MOCK_CMAKE=3.22 run -0 install --check core
}

@test "a package that the distribution lacks costs only what needs it" {
    list opencl <<END
file:$SANDBOX/installed/opencl-pkg  apt-opencl-pkg  -
command:oclgrind  oclgrind  -  Races are not checked.
END
    MOCK_NOT_OFFERED=oclgrind run -0 install opencl
    [[ -e installed/opencl-pkg ]]
    [[ $output == *'oclgrind is not installed. Races are not checked.'* ]]
    [[ $output != *skipped* ]]
    touch -d '2 days ago' "$checkout/.toolchains/opencl.put-off"
    run -0 install opencl
    [[ -z $output ]]
}

@test "a package that could not be fetched is offered again within a day" {
    list opencl <<<"file:$SANDBOX/installed/opencl-pkg  apt-opencl-pkg  -  Races are not checked."
    MOCK_NOT_OFFERED='apt-opencl-pkg hello' run -0 install opencl
    touch -d '2 hours ago' "$checkout/.toolchains/opencl.put-off"
    touch fail-apt-get
    run -0 install opencl
    [[ $output == *'Installing opencl failed'* ]]
    touch -d '2 hours ago' "$checkout/.toolchains/opencl.put-off"
    rm fail-apt-get
    run -0 install opencl
    [[ -e installed/opencl-pkg ]]
}
