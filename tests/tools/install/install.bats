#!/usr/bin/env bats
# The course as others get it. tests/tools/install/run prepares the build and runs these tests.
# shellcheck disable=SC2030,SC2031,SC2154  # Each test has its own process, and `run` sets $stderr.

# shellcheck source=tests/tools/export/scratch.bash
source "$BATS_TEST_DIRNAME/../export/scratch.bash"

vector_add=01-architecture/vector-add/vector-add.cu

step() { printf '# %4d s  %s\n' $SECONDS "$1" >&3; }

# other_course FOLDER CMAKE_OPTION...: it needs none of the libraries that only this course uses.
other_course() {
    cp -R "$BATS_TEST_DIRNAME/other-course" "$1"
    run -0 cmake -S "$1" -B "$1/build" "${@:2}" -DCMAKE_DISABLE_FIND_PACKAGE_{Catch2,CLI11,PNG}=ON
    run -0 cmake --build "$1/build"
    run -0 --separate-stderr "$1/build/counted"
    [[ $output == *'first 63'* ]]
    [[ $output == *'launches 1, faults 0'* ]]
    run -1 --separate-stderr "$1/build/racy"
    [[ $stderr == *'race on shared memory'* ]]
    [[ $stderr == *'reverse.cu:9'* ]]
}

# works_anywhere PREFIX COURSE: with the checkout out of sight, and PREFIX read-only even for root.
works_anywhere() {
    local course=(bwrap --dev-bind / / --tmpfs "$project" --tmpfs "$build" --ro-bind "$1" "$1"
        --ro-bind-try "$project/.toolchains"{,})
    if ! "${course[@]}" true 2>/dev/null; then
        step "(not checked without the checkout, as bubblewrap does not work here)"
        course=()
    fi
    course+=("$2")
    cat >sum.cu <<'END'
#include <cstdio>
__global__ void add(int* sum) { *sum += threadIdx.x; }
int main() {
    int* sum;
    cudaMallocManaged(&sum, sizeof(int));
    *sum = 7;
    add<<<1, THREADS>>>(sum);
    cudaDeviceSynchronize();
    std::printf("sum %d\n", *sum);
    cudaFree(sum);
}
END
    run -0 --separate-stderr "${course[@]}" run sum.cu -- -DTHREADS=1
    grep -E '^sum 7$' <<<"$output"
    run -1 --separate-stderr "${course[@]}" run sum.cu --no-debug-pass \
        --report report.json -- -DTHREADS=64
    [[ $stderr == *'sum.cu:2'* ]]
    grep -E '"race"' report.json
    run -0 --separate-stderr "${course[@]}" heat 100 100 1000
    [[ $output == *'at end: 48.969832'* ]]
    run -0 "${course[@]}" heat 40 70 9 --backend cuda-tuned --device sim --verify
    run -0 "${course[@]}" heat 4096 4096 1 --backend cuda --estimate
    [[ $output == *'not measurements'* ]]
    rm -rf 'my work'
    run -0 "${course[@]}" init 'my work'
    [[ -e "my work/chapters/$vector_add" ]]
}

@test "fetched" {
    copy_checkout repository
    step "FetchContent, of the whole repository"
    other_course 'whole é' "-DREPOSITORY=file://$scratch/repository"
    step "FetchContent, with SOURCE_SUBDIR"
    other_course subfolder "-DREPOSITORY=file://$scratch/repository" \
        '-DFETCH_OPTIONS=SOURCE_SUBDIR;tools/warpsim'
}

# What is installed is the checkout's own build, so that the workspace's is the only cold one.
@test "installed" {
    local prefix="$scratch/opt/mon cours é" course before
    step "cmake --install, moved and made read-only"
    run -0 cmake --install "$build" --prefix "$scratch/first"
    mkdir opt
    mv first "$prefix"
    chmod -R a-w "$prefix"
    course=$prefix/bin/course
    before=$(find "$prefix" -printf '%p %T@\n' | cksum)
    {
        grep -rIh . "$prefix"/{bin,lib,libexec}
        find "$prefix"/lib{,exec} -type f -exec readelf --dynamic {} + 2>/dev/null
    } | grep -F -e "$project/" -e "$build" | grep -vF "$project/.toolchains/" >paths.txt || true
    diff /dev/null paths.txt
    run -0 "$project/tools/export/find-traces" "$prefix/share/thinking-in-warps"

    works_anywhere "$prefix" "$course"
    run -0 "$prefix/bin/warpsim-nvcc" --no-debug-pass sum.cu -o sum -DTHREADS=1
    run -0 ./sum
    mkdir alias && ln -s "$prefix/bin/warpsim-nvcc" alias/nvcc
    PATH=$PWD/alias:$PATH run -0 timeout 300 nvcc --no-debug-pass sum.cu -o sum -DTHREADS=1
    run -2 --separate-stderr "$course" check
    [[ $stderr == *'course init'* ]]

    step "find_package"
    other_course 'found é' "-DCMAKE_PREFIX_PATH=$prefix"
    sed -i 's/= 64/= 96/' 'found é/include/reverse.hpp'
    run -0 cmake --build 'found é/build' --target counted
    run -0 --separate-stderr 'found é/build/counted'
    [[ $output == *'first 95'* ]]

    step "course init, and the student edition from cold"
    cd 'my work/chapters'
    run -1 "$course" check vector-add --device sim
    cp "$project/solutions/$vector_add" $vector_add
    run -0 --separate-stderr "$course" check vector-add --device sim
    [[ $output == *PASS* ]]
    cp "$project/solutions/08-stencil/heat-serial/heat-serial.cpp" 08-stencil/heat-serial
    run -0 --separate-stderr ../course heat 100 100 1000 --backend serial
    [[ $output == *'at end: 48.969832'* ]]
    cd "$scratch"

    mv 'my work' hand-in
    cd hand-in
    run -2 --separate-stderr "$course" list
    [[ $stderr == *'If you trust it'* ]]
    cd "$scratch"
    [[ $(find "$prefix" -printf '%p %T@\n' | cksum) == "$before" ]]
}

@test "packaged" {
    step "CPack"
    run -0 cpack --config "$build/CPackConfig.cmake" -B packages
    mkdir unpacked
    tar -C unpacked --strip-components=1 -xf packages/thinking-in-warps-*.tar.gz
    ln -s "$scratch/unpacked/bin/course" linked
    works_anywhere "$scratch/unpacked" ./linked
}

statuses() { ./course list --json | grep -E '"(name|status)"' | paste - - | sort; }

# It needs the whole history: a shallow clone lacks release 1.
@test "upgraded" {
    local release_1=7c0fe56 roofline=01-architecture/roofline/roofline.cpp file
    local grade=(./course grade ../hand-ins --out ../grades --points ../points.txt)
    bwrap --unshare-all --ro-bind / / true 2>/dev/null || grade+=(--no-sandbox)
    git clone -q "$project" upstream
    git -C upstream checkout -q -B main $release_1
    git clone -q upstream 'mon cours é'
    cd 'mon cours é'
    [[ ! -d $project/.toolchains/cuda ]] || export PATH=$project/.toolchains/cuda/bin:$PATH

    step "Release 1: a student's work, a model of the instructor's own, and a graded class"
    cat >cmake/models/own.cmake <<'END'
add_model(own EXTENSIONS .cpp)
add_model_run(own cpu LABEL "the CPU" WARNINGS gcc
    COMPILE "${CMAKE_CXX_COMPILER}" -std=c++20 -c {source} -o {object})
END
    for file in chapters solutions tests; do
        mkdir "$file/20-own"
        cp -R "$file/01-architecture/roofline" "$file/20-own/own"
    done
    echo 'add_exercise(own MODEL own FILES roofline.cpp)' >chapters/20-own/CMakeLists.txt
    cp "solutions/$roofline" chapters/20-own/own
    for file in "$roofline" "$vector_add" 08-stencil/heat-serial/heat-serial.cpp; do
        cp "solutions/$file" "chapters/$file"
    done
    echo '// Kept.' >>chapters/01-architecture/round-trip/round-trip.cu
    echo '// Unfinished.' >>chapters/01-architecture/grid-stride/grid-stride.cu
    run -0 ./course check roofline vector-add own --device sim
    run -0 ./course reset round-trip
    run -0 ./course hint grid-stride
    run -0 ./course heat 9 9 9 --mine --backend serial
    statuses >../before.txt
    grep -E 'vector-add".*passed' ../before.txt
    mkdir -p ../hand-ins/{ada,bob}
    cp "solutions/$vector_add" ../hand-ins/ada
    cp "chapters/01-architecture/grid-stride/grid-stride.cu" ../hand-ins/bob
    printf 'vector-add 2\ngrid-stride 1\n' >../points.txt
    run -0 "${grade[@]}"
    grep -x 'ada,2,0,2' ../grades/grades.csv
    cp -R ../grades ../grades-before
    cp -R chapters ../chapters-before

    step "git pull"
    copy_checkout ../today
    git -C ../upstream --work-tree=../today add --all
    git -C ../upstream -c user.name=Test -c user.email=test@example.invalid commit -qm Today
    git pull -q --ff-only
    # Later releases may add exercises. Each old one keeps its status.
    statuses | comm -13 - ../before.txt | diff /dev/null -
    cmp {chapters,../chapters-before}/01-architecture/grid-stride/grid-stride.cu
    grep -x '// Kept.' .course/kept/round-trip/1/round-trip.cu
    run -0 ./course hint grid-stride
    [[ $output == *'Hint 2 of'* ]]
    run -0 ./course check roofline vector-add own --device sim
    run -0 --separate-stderr ./course heat 100 100 1000 --mine --backend serial
    [[ $output == *'at end: 48.969832'* ]]

    run -0 "${grade[@]}"
    for file in grades.csv statuses.csv .grade/secret; do cmp ../grades{,-before}/$file; done
    # Each answer has its old key, and so its old seed.
    diff <(ls ../grades/.grade/answers) <(ls ../grades-before/.grade/answers)
}
