// What CMake found. toolchain.cpp.in defines it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace bench {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct Library {
    Words flags;
    std::string missing;  // What to install. Empty if the library is here.
};

struct Toolchain {
    fs::path root;
    fs::path build;
    std::string cxx;
    Words nvcc;  // With {arch} for the GPU's architecture.
    std::string warpsim_nvcc;
    std::string cuda_missing;
    std::string opencl_missing;
    std::map<std::string, Library> libraries;  // By the file in rungs/ that needs one.
};

extern const Toolchain toolchain;

}  // namespace bench
