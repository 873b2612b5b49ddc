// Device memory, with a record of who last touched each byte.
#pragma once

#include "timeline.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace offload::detail {

/// Fills new device memory. It reads as NaN in every floating-point type.
inline constexpr unsigned char poison = 0xff;

/// Address space of our own, committed only where it is touched.
class Pages {
public:
    explicit Pages(std::size_t bytes);
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;
    ~Pages();

    [[nodiscard]] unsigned char* data() const { return data_; }
    [[nodiscard]] std::uintptr_t begin() const { return reinterpret_cast<std::uintptr_t>(data_); }
    [[nodiscard]] bool contains(std::uintptr_t address) const { return address - begin() < bytes_; }

private:
    unsigned char* data_;
    std::size_t bytes_;
};

struct Access {
    static constexpr ActorId actor_mask = (1U << 30) - 1;

    ActorId actor : 30 = nobody;
    bool writes : 1 = false;
    bool atomic : 1 = false;
    Location location;
};

/// The accesses to one byte that a later access could conflict with.
class History {
public:
    /// Notes the access, and returns an earlier one that conflicts with it.
    std::optional<Access> record(const Access& access, const Timeline& timeline);

    [[nodiscard]] bool written() const { return write_.actor != nobody; }
    [[nodiscard]] bool touched_by(OperationId operation, const Timeline& timeline) const;
    [[nodiscard]] bool last_touched_by(ActorId actor) const {
        return write_.actor == actor || read_.actor == actor;
    }
    [[nodiscard]] const Access& last_write() const { return write_; }

private:
    Access write_;
    Access read_;
    Access concurrent_read_;  // An earlier read that read_ does not come after.
};

struct Extent {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Which watched arrays a block holds. One block can hold all the arrays of a directive, and an
/// output gives its name away only when it is copied back, so faults look here at the very end.
class Names {
public:
    void add(std::size_t offset, std::size_t bytes, const std::string& name);
    /// For example "`x`"; "device memory" if no watched array was ever copied there.
    [[nodiscard]] std::string at(std::ptrdiff_t offset) const;
    /// Where the watched array that holds this offset lies in the block, if one does.
    [[nodiscard]] std::optional<Extent> extent_at(std::size_t offset) const;

private:
    struct Entry {
        std::size_t bytes = 0;
        std::string name;
    };
    std::map<std::size_t, Entry> entries_;
};

/// One allocation, between margins wide enough that a stray index still lands in them.
class Block {
public:
    explicit Block(std::size_t bytes);

    [[nodiscard]] unsigned char* data() const { return pages_.data() + margin; }
    [[nodiscard]] std::size_t size() const { return history.size(); }
    [[nodiscard]] const Pages& pages() const { return pages_; }
    [[nodiscard]] std::ptrdiff_t offset_of(std::uintptr_t address) const {
        return static_cast<std::ptrdiff_t>(address - pages_.begin() - margin);
    }
    [[nodiscard]] bool holds(std::ptrdiff_t offset, std::size_t bytes) const {
        return offset >= 0 && static_cast<std::size_t>(offset) + bytes <= size();
    }
    /// Library calls such as memcpy write unobserved, so the poison must still be there too.
    [[nodiscard]] bool unwritten(std::size_t offset) const {
        return !history[offset].written() && data()[offset] == poison;
    }

    std::vector<History> history;
    std::shared_ptr<Names> names = std::make_shared<Names>();
    std::map<QueueId, Access> last_use;  ///< By each queue, so that an early release can be named.

private:
    static constexpr std::size_t margin = std::size_t{16} << 20;
    Pages pages_;
};

class Memory {
public:
    /// Each byte costs 25 on the host, so larger requests are refused.
    static constexpr std::size_t capacity = std::size_t{64} << 20;

    /// Null if the device is full.
    void* allocate(std::size_t bytes);
    void release(const Block& block);
    /// The block that holds the address, in its bytes or in its margins.
    [[nodiscard]] Block* find(std::uintptr_t address) const;
    [[nodiscard]] std::size_t bytes_in_use() const { return bytes_in_use_; }

private:
    std::map<std::uintptr_t, std::unique_ptr<Block>, std::greater<>> blocks_;
    std::size_t bytes_in_use_ = 0;
};

}  // namespace offload::detail
