// offload-mark PREPROCESSED DUMP: prints the source with its OpenACC loops marked.

#include "marks.hpp"

#include <exception>
#include <fstream>
#include <iostream>
#include <sstream>

int main(int count, char** arguments) try {
    std::ostringstream source;
    if (count != 3 || !(source << std::ifstream(arguments[1]).rdbuf())) {
        std::cerr << "usage: offload-mark PREPROCESSED DUMP\n";
        return 2;
    }
    std::cout << offload::mark::with_marks(source.str(), offload::read_openacc_loops(arguments[2]));
    return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "offload-mark: " << error.what() << '\n';
    return 1;
}
