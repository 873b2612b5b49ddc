// An array of zeros whose pages cost nothing until they are touched.
#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace warpsim {

template <class T>
class Zeroed {
public:
    Zeroed() = default;
    explicit Zeroed(std::size_t count)
        : items_(static_cast<T*>(std::calloc(count + 1, sizeof(T)))), count_(count) {
        if (!items_) throw std::bad_alloc();
        // Faulting a large array in by small pages takes a tenth of a streaming kernel's time.
        constexpr std::size_t huge_page = std::size_t{2} << 20;
        void* start = items_.get();
        std::size_t bytes = count * sizeof(T);
        if (std::align(huge_page, huge_page, start, bytes) != nullptr)
            madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    }

    [[nodiscard]] T* data() const { return items_.get(); }
    [[nodiscard]] std::size_t size() const { return count_; }
    T& operator[](std::size_t index) const { return items_.get()[index]; }

private:
    struct Free {
        void operator()(T* items) const { std::free(items); }
    };
    std::unique_ptr<T, Free> items_;
    std::size_t count_ = 0;
};

}  // namespace warpsim
