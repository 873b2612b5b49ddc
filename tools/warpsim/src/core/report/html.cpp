// Fills the page's template with the report.
#include "report/kernel_totals.hpp"
#include "warpsim/warpsim.hpp"

namespace warpsim {

std::string to_html(const Report& report) {
    std::string page =
#include "page.inc"
        ;
    // With no "<" in it, the user's source cannot close the script element that holds it.
    std::string data;
    for (const char c : page_data(report)) data += c == '<' ? "\\u003c" : std::string(1, c);
    constexpr std::string_view placeholder = "REPORT_DATA";
    return page.replace(page.find(placeholder), placeholder.size(), data);
}

}  // namespace warpsim
