// Compiled in front of each answer. It makes Kokkos's Serial back end show what a GPU would:
// where each iteration begins and ends, and that a mirror is not the view itself.
#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "course/kokkos_marks.hpp"

namespace kokkos_marks {

struct Iteration {
    Iteration() { begin_iteration(); }
    Iteration(const Iteration&) = delete;
    Iteration& operator=(const Iteration&) = delete;
    ~Iteration() { end_iteration(); }
};

struct Marked {};

// The marked functors derive from the answer's, so that Kokkos still finds its init, join and
// final.
template <typename Functor>
concept Markable =
    std::is_class_v<Functor> && !std::is_final_v<Functor> && !std::is_base_of_v<Marked, Functor>;

template <typename Functor>
struct MarkedFor : Functor, Marked {
    MarkedFor(const Functor& functor) : Functor(functor) {}  // NOLINT(google-explicit-constructor)

    template <typename... Arguments>
    void operator()(Arguments&&... arguments) const {
        const Iteration iteration;
        static_cast<const Functor&> (*this)(std::forward<Arguments>(arguments)...);
    }
};

// For reductions and scans. Serial passes the result itself as each iteration's partial value. Here
// an iteration gets a copy, so that adding to a captured result is the race that it is on a GPU.
template <typename Functor, typename Value>
struct MarkedSum : Functor, Marked {
    using value_type = Value;  // NOLINT(readability-identifier-naming): Kokkos reads it

    MarkedSum(const Functor& functor) : Functor(functor) {}  // NOLINT(google-explicit-constructor)

    // The partial value is the last argument, except that a scan's flag follows it.
    template <typename... Arguments>
    void operator()(Arguments&&... arguments) const {
        constexpr auto last = sizeof...(Arguments) - 1;
        auto all = std::forward_as_tuple(arguments...);
        constexpr bool is_scan =
            !std::is_lvalue_reference_v<std::tuple_element_t<last, std::tuple<Arguments...>>>;
        Value& partial = std::get < is_scan ? last - 1 : last > (all);
        Value copy = partial;
        const auto pass = [&]<typename T>(T& argument) -> T& {
            if constexpr (std::is_same_v<T, Value>)
                return &argument == &partial ? copy : argument;
            else
                return argument;
        };
        {
            const Iteration iteration;
            static_cast<const Functor&> (*this)(pass(arguments)...);
        }
        partial = copy;
    }
};

template <typename Functor, typename Policy, typename Reducer = Kokkos::InvalidType>
using SumTraits = Kokkos::Impl::FunctorValueTraits<
    std::conditional_t<std::is_same_v<Reducer, Kokkos::InvalidType>, Functor, Reducer>,
    std::conditional_t<std::is_same_v<Reducer, Kokkos::InvalidType>, typename Policy::work_tag,
                       void>>;

// A reduction of an array passes a pointer, and is left as it is.
template <typename Functor, typename Policy, typename Reducer = Kokkos::InvalidType>
concept MarkableSum = Markable<Functor> &&
    std::is_reference_v<typename SumTraits<Functor, Policy, Reducer>::reference_type>;

template <typename Functor, typename Policy, typename Reducer = Kokkos::InvalidType>
using SumOf = MarkedSum<Functor, typename SumTraits<Functor, Policy, Reducer>::value_type>;

template <typename Pattern>
struct MarkedLoop : Pattern {
    using Pattern::Pattern;

    // Kokkos's own is const in every pattern but one.
    void execute() const {
        begin_loop(this + 1);
        const_cast<MarkedLoop*>(this)->Pattern::execute();
    }
};

template <typename View>
View mirror_of(const View& view, bool copy) {
    if (!is_on_device(view.data())) return view;
    const auto mirror = Kokkos::create_mirror(view);
    if (copy) Kokkos::deep_copy(mirror, view);
    return mirror;
}

}  // namespace kokkos_marks

// Each of these is Kokkos's own declaration with a constraint, so the compiler prefers it.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
namespace Kokkos::Impl {

#define COURSE_MARK(Policy)                                                                       \
    template <class F, class... T>                                                                \
    requires kokkos_marks::Markable<F>                                                            \
    class ParallelFor<F, Policy<T...>, Serial>                                                    \
        : public kokkos_marks::MarkedLoop<                                                        \
              ParallelFor<kokkos_marks::MarkedFor<F>, Policy<T...>, Serial>> {                    \
        using ParallelFor::MarkedLoop::MarkedLoop;                                                \
    };                                                                                            \
    template <class F, class R, class... T>                                                       \
    requires kokkos_marks::MarkableSum<F, Policy<T...>, R>                                        \
    class ParallelReduce<F, Policy<T...>, R, Serial>                                              \
        : public kokkos_marks::MarkedLoop<                                                        \
              ParallelReduce<kokkos_marks::SumOf<F, Policy<T...>, R>, Policy<T...>, R, Serial>> { \
        using ParallelReduce::MarkedLoop::MarkedLoop;                                             \
    };

COURSE_MARK(RangePolicy)
COURSE_MARK(MDRangePolicy)
COURSE_MARK(TeamPolicy)
#undef COURSE_MARK

template <class F, class... T>
requires kokkos_marks::MarkableSum<F, RangePolicy<T...>>
class ParallelScan<F, RangePolicy<T...>, Serial>
    : public kokkos_marks::MarkedLoop<
          ParallelScan<kokkos_marks::SumOf<F, RangePolicy<T...>>, RangePolicy<T...>, Serial>> {
    using ParallelScan::MarkedLoop::MarkedLoop;
};

template <class F, class R, class... T>
requires kokkos_marks::MarkableSum<F, RangePolicy<T...>>
class ParallelScanWithTotal<F, RangePolicy<T...>, R, Serial>
    : public kokkos_marks::MarkedLoop<ParallelScanWithTotal<
          kokkos_marks::SumOf<F, RangePolicy<T...>>, RangePolicy<T...>, R, Serial>> {
    using ParallelScanWithTotal::MarkedLoop::MarkedLoop;
};

}  // namespace Kokkos::Impl

namespace Kokkos {

template <class T, class... P>
requires true inline typename View<T, P...>::HostMirror create_mirror_view(
    const View<T, P...>& src,
    typename std::enable_if<
        (std::is_same<typename Kokkos::View<T, P...>::memory_space,
                      typename Kokkos::View<T, P...>::HostMirror::memory_space>::value &&
         std::is_same<typename Kokkos::View<T, P...>::data_type,
                      typename Kokkos::View<T, P...>::HostMirror::data_type>::value)>::type* =
        nullptr) {
    return kokkos_marks::mirror_of(src, false);
}

template <class Space, class T, class... P>
requires true typename Impl::MirrorViewType<Space, T, P...>::view_type create_mirror_view(
    const Space& /*space*/, const View<T, P...>& src,
    typename std::enable_if<Impl::MirrorViewType<Space, T, P...>::is_same_memspace>::type* =
        nullptr) {
    return kokkos_marks::mirror_of(src, false);
}

template <class Space, class T, class... P>
requires true typename Impl::MirrorViewType<Space, T, P...>::view_type create_mirror_view(
    const Space& /*space*/, const View<T, P...>& src, Impl::WithoutInitializing_t /*unused*/,
    typename std::enable_if<Impl::MirrorViewType<Space, T, P...>::is_same_memspace>::type* =
        nullptr) {
    return kokkos_marks::mirror_of(src, false);
}

template <class Space, class T, class... P>
requires true typename Impl::MirrorViewType<Space, T, P...>::view_type create_mirror_view_and_copy(
    const Space& /*space*/, const View<T, P...>& src, const std::string& /*name*/ = "",
    typename std::enable_if<Impl::MirrorViewType<Space, T, P...>::is_same_memspace>::type* =
        nullptr) {
    return kokkos_marks::mirror_of(src, true);
}

}  // namespace Kokkos
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
