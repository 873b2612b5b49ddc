#include <cmath>
#include <fstream>
#include <sstream>

#include "catch.hpp"
#include "instructions/forms.hpp"
#include "isa/real.hpp"
#include "ptx_runner.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

// The PTX manual bounds most approximations by a few units in the last place, sine, cosine and the
// logarithm by an absolute error, tanh by 2^-11, and the double reciprocal keeps 20 bits.
bool is_close(const Form& form, u64 own, u64 recorded) {
    const auto is = [&](const char* name) { return form.code.find(name) != std::string::npos; };
    const Real a = real_from_bits(form.result, own, false);
    const Real b = real_from_bits(form.result, recorded, false);
    const Real relative = is("tanh") ? 0x1p-11 : form.result == Type::f64 ? 0x1p-19 : 0x1p-21;
    const Real absolute =
        is("sin") || is("cos") || is("lg2") ? 0x1p-20 : real_from_bits(form.result, 2, false);
    return own == recorded ||
           (std::isfinite(b) && std::fabs(a - b) <= relative * std::fabs(b) + absolute);
}

}  // namespace

TEST_CASE("instructions give the H100's results for edge and random operands") {
    const char* other_recording = std::getenv("WARPSIM_RECORDING");
    std::ifstream recording(other_recording != nullptr ? other_recording
                                                       : WARPSIM_TEST_SOURCES
                                "/instructions/h100.txt");
    for (const Form& form : all_forms()) {
        INFO(form.code);
        std::string code;
        std::string rest;
        REQUIRE((std::getline(recording, code, '\t') && std::getline(recording, rest)));
        REQUIRE(code == form.code);
        std::vector<u64> recorded;
        std::istringstream numbers(rest);
        for (u64 value = 0; numbers >> std::hex >> value;) recorded.push_back(value);

        const std::vector<u64> operands = operands_for(form);
        PtxRun run = run_ptx(ptx_for(form), operands, {cases_per_form / 256}, {256});
        for (const Fault& fault : run.faults) FAIL_CHECK(fault.message);
        for (u64& result : run.results) result = normalised(form, result);
        if (recorded.size() == 1) {
            CHECK(digest_of(run.results) == recorded[0]);
            continue;
        }
        std::ostringstream differences;
        int wrong = 0;
        for (unsigned at = 0; at < cases_per_form; ++at) {
            if (form.is_approximate ? is_close(form, run.results[at], recorded.at(at))
                                    : run.results[at] == recorded.at(at))
                continue;
            if (++wrong > 3) continue;
            differences << std::hex << "(";
            for (std::size_t index = 0; index < form.inputs.size(); ++index)
                differences << operands[at * operands_per_case + index] << ' ';
            differences << "gives " << run.results[at] << ", not " << recorded[at] << ") ";
        }
        INFO(differences.str());
        CHECK(wrong == 0);
    }
}
