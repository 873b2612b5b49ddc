#include "device.hpp"

extern "C" int omp_get_num_devices() noexcept;

namespace course::directives::detail {

Report observe(const std::vector<Array>& /*arrays*/, const std::function<void()>& work) {
    // OpenACC would fall back to the host without a word.
    if (omp_get_num_devices() == 0) skip("libgomp finds no GPU: install libgomp-plugin-nvptx1");
    work();
    return {};
}

bool observed() { return false; }

bool goals_apply() { return false; }

std::string where(offload::Location /*location*/) { return {}; }

}  // namespace course::directives::detail

void course::directives::caller_reads(const Array& /*array*/) {}
