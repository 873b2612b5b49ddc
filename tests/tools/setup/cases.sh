#!/usr/bin/env bash
# usage: cases.sh NAME. Runs test_NAME in a sandbox; CMakeLists.txt makes a ctest of each.
set -euo pipefail
# shellcheck source=tests/tools/setup/sandbox.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/sandbox.sh"

test_root_installs_once() {
    exits 0 install core cuda
    has err 'core, with apt-get: apt-core-pkg'
    has err 'cuda, with apt-get: python3-pip'
    has err 'nvidia-cuda-nvcc==13\.0'
    has_once calls 'apt-get .* update'
    exists "$checkout/.toolchains/cuda/lib64"
    exists "$checkout/.toolchains/stamp"
    is_empty out
    exits 0 install core cuda
    is_empty calls
    is_empty err
}

test_installs_only_what_is_missing() {
    mkdir -p prefix/include/x
    touch prefix/include/x/new.hpp
    printf '#!/usr/bin/env bash\necho 13.2.0\n' >bin/g++
    chmod +x bin/g++
    list opencl <<'END'
command:nothing|sed  apt-a-pkg  -  # a comment
header:x/old.hpp|x/new.hpp  apt-b-pkg  -

command:nothing  apt-c-pkg,gcc-{gcc}-plugin  -
END
    CMAKE_PREFIX_PATH=$SANDBOX/prefix exits 0 install opencl
    has calls 'install .*--no-remove apt-c-pkg gcc-13-plugin$'
}

test_sudo_is_used() {
    with sudo
    MOCK_UID=1000 exits 0 install core
    has calls '^sudo .*apt-get .*apt-core-pkg'
}

test_sudo_password_only_for_administrators() {
    with sudo
    MOCK_UID=1000 MOCK_SUDO_NEEDS_PASSWORD=1
    exits 1 on_terminal y core
    lacks calls apt-get
    MOCK_GROUPS='users sudo'
    exits 1 install core
    lacks calls apt-get
    exits 0 on_terminal y core
}

test_no_root_says_what_to_install() {
    with pip3
    MOCK_UID=1000 exits 1 course
    has err 'sudo apt-get install apt-core-pkg'
    has err 'conda, mamba or micromamba'
    is_empty calls
    is_empty out
}

test_no_root_gets_nvcc_from_pip() {
    with pip3
    touch installed/core-pkg
    MOCK_UID=1000 exits 0 install core cuda
    lacks calls apt-get
    exists "$checkout/.toolchains/cuda/bin/nvcc"
}

test_no_root_uses_any_conda() {
    MOCK_UID=1000
    for manager in conda mamba micromamba; do
        rm -rf "$checkout/.toolchains" installed/*
        with $manager pip3
        exits 0 install core cuda
        has_once calls "^$manager env create --file .*environment.yml .*--prefix $HOME/[^ ]*$"
        lacks calls 'pip3|apt-get'
        lacks err PyPI
        exits 0 install core cuda
        is_empty calls
        rm bin/{$manager,pip3}
    done
}

test_conda_stays_in_use() {
    with micromamba
    exits 0 install --conda core
    exits 0 install opencl hip
    has calls '^micromamba install .*conda-opencl-pkg'
    lacks calls apt-get
    has err 'exercises that need hip will be skipped'
}

test_conda_does_not_displace_the_distribution() {
    with micromamba
    list hip <<<'command:nothing  -  conda-hip-pkg'
    exits 0 install core hip
    has calls 'apt-core-pkg'
    lacks calls micromamba
}

test_conda_refuses_a_path_with_a_space() {
    with micromamba
    XDG_DATA_HOME="$SANDBOX/my data" exits 1 install --conda core
    has err 'Set XDG_DATA_HOME'
    is_empty calls
}

test_terminal_is_asked() {
    exits 1 on_terminal n core cuda
    has_once out 'Go ahead'
    is_empty calls
    exits 0 on_terminal '' core
    exits 0 on_terminal n --yes opencl
    lacks out 'Go ahead'
    exists installed/opencl-pkg
}

test_declined_group_is_not_offered_again() {
    exits 0 on_terminal n opencl
    has out 'sudo apt-get install apt-opencl-pkg'
    exits 0 install opencl
    is_empty calls
    touch -d '2 hours ago' "$checkout/.toolchains/opencl.put-off"
    exits 0 install opencl
    exists installed/opencl-pkg
}

test_no_network_stops_only_required_groups() {
    touch fail-apt-get
    exits 1 install core
    exits 0 install opencl hip
    has err 'need opencl will be skipped'
    has err 'need hip will be skipped'
    rm fail-apt-get
    exits 0 install core
    exits 0 install --yes opencl
    exists installed/opencl-pkg
}

test_usable_nvcc_is_kept() {
    mkdir -p cuda/bin
    ln -s "$tests/mock" cuda/bin/nvcc
    MOCK_CUDA=12.0 exits 0 install cuda
    is_empty calls
    MOCK_CUDA=11.8 exits 1 install --check cuda
}

test_sycl_is_on_request() {
    with micromamba
    exits 0 course test
    exists installed/opencl-pkg
    exists installed/hip-pkg
    lacks calls micromamba
    exits 0 install sycl
    has_once calls '^micromamba'
    has calls 'create .*conda-sycl-pkg .*--prefix .*/sycl'
}

test_commands_install_their_own_groups() {
    local pair
    exits 0 course
    for pair in grade:sandbox export:git init:git bench:bench plot:plot book:tex slides:tex; do
        rm -f installed/{sandbox,git,bench,plot,tex}-pkg
        exits 0 course "${pair%:*}" --help
        lacks calls apt-get
        exits 0 course "${pair%:*}"
        has calls "install .*--no-remove apt-${pair#*:}-pkg$"
        has calls "^cmake --build .*--target course-${pair%:*} "
    done
}

test_other_programs_get_their_arguments() {
    MOCK_STATUS=2 exits 2 course --yes export --student 'a b' init -- --yes
    [[ $(<out) == "[$SANDBOX][--student][a b][init][--][--yes]" ]] || fail "wrong output"
    [[ ! -e $checkout/build/bin/course ]] || fail "the command line was built too"
}

test_tex_is_on_request() {
    exits 0 course test --help
    lacks calls opencl
    exits 0 course test
    exists installed/plot-pkg
    lacks calls tex-pkg
}

test_own_tex_live_counts() {
    cp "$project/tools/setup/packages/tex.txt" "$checkout/tools/setup/packages"
    exits 1 install --check tex
    has out 'latexmk texlive-luatex'
    for name in kpsewhich latexmk lualatex; do ln -s "$tests/program" "bin/$name"; done
    exits 0 install --check tex
}

test_check_installs_nothing() {
    touch installed/core-pkg
    exits 1 install --check core opencl
    [[ $(<out) == 'opencl: apt-opencl-pkg' ]] || fail "wrong list"
    is_empty calls
    exits 0 install --check core
}

test_bad_arguments() {
    exits 2 install ../nvcc-requirements
    has err "unknown group"
    exits 2 install
    list opencl <<<'haeder:a.h a a'
    exits 2 install opencl
    has err 'haeder:a.h'
    is_empty calls
}

test_interrupted_apt_resumes() {
    interrupted apt-get "$checkout/course"
    exits 0 course
    has calls '^dpkg --configure -a'
    has calls 'install .*apt-core-pkg'
}

test_interrupted_pip_resumes() {
    interrupted pip3 "$checkout/course"
    [[ ! -e $checkout/.toolchains/cuda ]] || fail "half a toolkit is in use"
    exits 0 course
    has calls '^pip3'
}

test_interrupted_conda_resumes() {
    with micromamba
    MOCK_UID=1000
    interrupted micromamba "$checkout/course"
    exits 0 course
    has calls '^micromamba env create'
}

test_interrupted_configuration_resumes() {
    interrupted cmake "$checkout/course"
    exits 0 course
    has calls '^cmake -S'
}

test_program_gets_everything() {
    ln -s "$checkout/course" bin/linked
    MOCK_STATUS=3 exits 3 linked run 'a b.cu' '' -- test <<<input
    [[ $(<out) == "[$SANDBOX][run][a b.cu][][--][test]input" ]] || fail "wrong output"
    lacks calls opencl
    exits 0 course
    has_once calls .
    has calls '^cmake --build'
    is_empty err
}

test_build_folder_can_be_chosen() {
    COURSE_BUILD_DIR='other build' exits 0 course
    exists 'other build/bin/course'
    [[ ! -e $checkout/build ]] || fail "the default folder was used too"
}

test_failed_build_is_shown() {
    exits 0 course
    touch fail-cmake
    exits 1 course
    has err 'chatter from cmake'
    is_empty out
}

test_moved_checkout_is_configured_afresh() {
    exits 0 course
    mv "$checkout" moved
    exits 0 moved/course
    has calls '^cmake -S .*--fresh'
    lacks calls 'apt-get|pip3'
}

test_two_copies_take_turns() {
    export MOCK_DELAY=0.3
    course list >out 2>err &
    course list >>out 2>>err || fail "the second copy failed"
    wait $! || fail "the first copy failed"
    has_once calls 'apt-core-pkg'
    has_once calls '^pip3'
    has_once calls '^cmake -S'
}

test_real_lists_are_well_formed() {
    local proof apt conda extra package
    while read -r proof apt conda extra; do
        [[ -z $proof || ($proof =~ ^(command|header|file|tex): && -n $conda && -z $extra) ]] ||
            fail "bad line: $proof $apt $conda $extra"
    done < <(sed 's/#.*//' "$project"/tools/setup/packages/*.txt)
    while read -r proof apt conda; do
        for package in ${conda//,/ }; do
            grep -qxF "  - $package" "$project/environment.yml" ||
                fail "environment.yml lacks $package"
        done
    done < <(sed 's/#.*//' "$project"/tools/setup/packages/{core,cuda}.txt)
}

"test_$1"
