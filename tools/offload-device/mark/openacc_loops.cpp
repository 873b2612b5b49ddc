#include <offload/openacc_loops.hpp>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>

namespace offload {
namespace {

OpenAccLoop loop_at(const std::string& text) {
    const std::string place = text.substr(text.find_last_of("/ ") + 1);
    const std::size_t colon = place.rfind(':');
    return {place.substr(0, colon),
            static_cast<int>(std::strtol(place.c_str() + (colon + 1), nullptr, 10))};
}

}  // namespace

// The lines that matter:
//   Function is OpenACC parallel offload
//   Loop /path/file.cpp:8 user specified 1 & 4    after the &, the levels within a tile
//   Auto loop /path/file.cpp:8 assigned 1 & 4     the same, where GCC chose
//   Loop 0(0) /path/file.cpp:8                    the function itself
//     Loop 6(5) /path/file.cpp:8                  a loop in it, with its levels in brackets
std::vector<OpenAccFunction> read_openacc_loops(const std::filesystem::path& dump) {
    std::vector<OpenAccFunction> functions;
    std::map<std::string, unsigned> within_tile;
    std::ifstream file(dump);
    for (std::string line; std::getline(file, line);) {
        const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
        unsigned levels = 0;
        if (line.starts_with("Function is ")) {
            functions.push_back({{}, has("OpenACC routine"), has("OpenACC serial"), {}});
            within_tile.clear();
        } else if (functions.empty()) {
            continue;
        } else if ((line.starts_with("Loop ") || line.starts_with("Auto loop ")) && has(" & ")) {
            const std::string place = line.substr(0, line.find(' ', line.rfind(':')));
            within_tile[loop_at(place).where()] |=
                static_cast<unsigned>(std::stoul(line.substr(line.rfind(' '))));
        } else if (std::sscanf(line.c_str(), " Loop %*x(%x)", &levels) == 1) {
            OpenAccLoop loop = loop_at(line);
            if (functions.back().where.empty()) {
                functions.back().where = loop.where();
            } else {
                loop.levels = levels | within_tile[loop.where()];
                functions.back().loops.push_back(loop);
            }
        }
    }
    return functions;
}

}  // namespace offload
