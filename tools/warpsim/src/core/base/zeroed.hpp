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

    // Faulting a large array in by small pages takes a tenth of a streaming kernel's time. So one
    // that is dense, with most elements in use, gets huge pages.
    explicit Zeroed(std::size_t count, bool is_dense = true) : count_(count) {
        const std::size_t bytes = (count + 1) * sizeof(T);
        if (bytes < least_mapped_bytes) {
            items_ = {static_cast<T*>(std::calloc(count + 1, sizeof(T))), {}};
        } else if (void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
                   start != MAP_FAILED) {
            items_ = {static_cast<T*>(start), {bytes}};
            madvise(start, bytes, is_dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
        }
        if (!items_) throw std::bad_alloc();
    }

    [[nodiscard]] T* data() const { return items_.get(); }
    [[nodiscard]] std::size_t size() const { return count_; }
    T& operator[](std::size_t index) const { return items_.get()[index]; }

private:
    static constexpr std::size_t least_mapped_bytes = std::size_t{4} << 20;

    struct Free {
        std::size_t mapped_bytes;

        void operator()(T* items) const {
            if (mapped_bytes != 0) {
                munmap(items, mapped_bytes);
            } else {
                std::free(items);
            }
        }
    };
    std::unique_ptr<T, Free> items_;
    std::size_t count_ = 0;
};

}  // namespace warpsim
