// Compiled in front of each answer. libstdc++ calls these overloads in place of TBB's more general
// ones. They cut each loop into its smallest pieces, and show the test where each begins and ends.
#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <optional>

#include "course/stdpar_marks.hpp"

namespace stdpar_marks {

// Small pieces are slow, so a loop that nobody watches gets large ones.
template <typename Index>
tbb::blocked_range<Index> to_cut(const tbb::blocked_range<Index>& range) {
    if (is_watching() || range.empty()) return range;
    return {range.begin(), range.end(), range.grainsize() + range.size() / 256};
}

template <typename Body>
class MarkedBody {
public:
    MarkedBody(Loop& loop, Body& body) : loop_(loop), body_(body) {}
    MarkedBody(MarkedBody& left, tbb::split split)
        : loop_(left.loop_), own_(std::in_place, left.body_, split), body_(*own_) {}

    template <typename Range>
    void operator()(const Range& range) {
        const Piece piece(loop_, range.size());
        body_(range);
    }

    void join(MarkedBody& right) { body_.join(right.body_); }

private:
    Loop& loop_;
    std::optional<Body> own_;
    Body& body_;
};

}  // namespace stdpar_marks

namespace tbb {

template <typename Index, typename Body>
void parallel_for(const blocked_range<Index>& whole, const Body& body) {
    stdpar_marks::Loop loop;
    const auto marked = [&](const blocked_range<Index>& range) {
        const stdpar_marks::Piece piece(loop, range.size());
        body(range);
    };
    parallel_for(stdpar_marks::to_cut(whole), marked, simple_partitioner());
}

template <typename Index, typename Body>
void parallel_reduce(const blocked_range<Index>& whole, Body& body) {
    stdpar_marks::Loop loop(&body, sizeof body);
    stdpar_marks::MarkedBody<Body> marked(loop, body);
    parallel_reduce(stdpar_marks::to_cut(whole), marked, simple_partitioner());
}

template <typename Index, typename Value, typename Body, typename Join>
Value parallel_reduce(const blocked_range<Index>& whole, const Value& identity, const Body& body,
                      const Join& join) {
    stdpar_marks::Loop loop;
    const auto marked = [&](const blocked_range<Index>& range, const Value& value) -> Value {
        const stdpar_marks::Piece piece(loop, range.size());
        return body(range, value);
    };
    return parallel_reduce(stdpar_marks::to_cut(whole), identity, marked, join,
                           simple_partitioner());
}

}  // namespace tbb
