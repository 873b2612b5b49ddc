// Has ctest grade answers, each as one test.
#pragma once

#include <string>
#include <vector>

#include "records.hpp"

namespace course::grade {

// One distinct answer to one exercise.
struct Job {
    std::string plan;
    std::string answer;
    std::string label;  // Whose it is, and to what.
};

// Makes `folder` one in which ctest runs `jobs`.
void write_tests(const Catalog& course, const State& state, const std::vector<Job>& jobs,
                 const fs::path& folder);

// Prints a line on stderr for each job that has come to a result.
class Progress {
public:
    Progress(State state, std::vector<Job> jobs);
    void update();

private:
    State state_;
    std::vector<Job> waiting_;
    std::size_t total_;
    std::size_t done_ = 0;
};

void run_here(const Catalog& course, const State& state, const std::vector<Job>& jobs,
              int parallel);

}  // namespace course::grade
