// Oclgrind loads this into each context. It passes every access to global and local memory on.
#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <map>

#include "observer.hpp"

namespace course::opencl {
namespace {

using oclgrind::Memory;
using oclgrind::WorkGroup;
using oclgrind::WorkItem;

Observer* listener = nullptr;

// Oclgrind reports an access before it checks it, so the address may be invalid.
bool is_wanted(const Memory* memory, std::size_t address, std::size_t size) {
    return listener != nullptr && memory->getAddressSpace() != oclgrind::AddrSpacePrivate &&
           size > 0 && memory->isAddressValid(address, size);
}

bool is_wanted_global(const Memory* memory, std::size_t address, std::size_t size) {
    return memory->getAddressSpace() == oclgrind::AddrSpaceGlobal &&
           is_wanted(memory, address, size);
}

Span span_of(const Memory* memory, std::size_t address, std::size_t size) {
    if (memory->getAddressSpace() == oclgrind::AddrSpaceLocal)
        return {.offset = address, .size = size};
    const Memory::Buffer* const buffer = memory->getBuffer(address);
    return {buffer,        buffer->size,
            buffer->flags, memory->extractOffset(address),
            size,          static_cast<const char*>(memory->getPointer(address))};
}

Id id_of(const oclgrind::Size3& id) { return {id.x, id.y, id.z}; }

void report(AccessKind kind, const Memory* memory, const WorkItem* item, std::size_t address,
            std::size_t size) {
    if (!is_wanted(memory, address, size)) return;
    const Id id = id_of(item->getGlobalID());
    listener->kernel_access(kind, span_of(memory, address, size),
                            id_of(item->getWorkGroup()->getGroupID()), &id);
}

void report(AccessKind kind, const Memory* memory, const WorkGroup* group, std::size_t address,
            std::size_t size) {
    if (!is_wanted(memory, address, size)) return;
    listener->kernel_access(kind, span_of(memory, address, size), id_of(group->getGroupID()),
                            nullptr);
}

class Forwarder final : public oclgrind::Plugin {
public:
    using Plugin::Plugin;

    [[nodiscard]] bool isThreadSafe() const override { return false; }

    void memoryAllocated(const Memory* memory, std::size_t address, std::size_t size,
                         cl_mem_flags flags, const std::uint8_t* data) override {
        if (is_wanted_global(memory, address, size)) {
            listener->allocated(span_of(memory, address, size));
        }
        // The host has in effect written such a buffer. Oclgrind 21.10 would call it uninitialized.
        if ((flags & CL_MEM_USE_HOST_PTR) != 0 && data != nullptr) {
            m_context->notifyMemoryStore(memory, address, size, data);
        }
    }

    void hostMemoryLoad(const Memory* memory, std::size_t address, std::size_t size) override {
        if (is_wanted_global(memory, address, size)) {
            listener->host_load(span_of(memory, address, size));
        }
    }

    void hostMemoryStore(const Memory* memory, std::size_t address, std::size_t size,
                         const std::uint8_t* source) override {
        if (is_wanted_global(memory, address, size)) {
            listener->host_store(span_of(memory, address, size),
                                 reinterpret_cast<const char*>(source));
        }
    }

    void memoryMap(const Memory* memory, std::size_t address, std::size_t offset, std::size_t size,
                   cl_map_flags flags) override {
        if (is_wanted_global(memory, address + offset, size)) {
            listener->mapped(span_of(memory, address + offset, size), flags);
        }
    }

    void memoryUnmap(const Memory* /*memory*/, std::size_t /*address*/, const void* data) override {
        if (listener != nullptr) listener->unmapped(static_cast<const char*>(data));
    }

    void kernelBegin(const oclgrind::KernelInvocation* /*launch*/) override {
        if (listener != nullptr) listener->launch_began();
    }

    void kernelEnd(const oclgrind::KernelInvocation* /*launch*/) override {
        if (listener != nullptr) listener->launch_ended();
    }

    void memoryLoad(const Memory* memory, const WorkItem* item, std::size_t address,
                    std::size_t size) override {
        report(AccessKind::load, memory, item, address, size);
    }

    void memoryLoad(const Memory* memory, const WorkGroup* group, std::size_t address,
                    std::size_t size) override {
        report(AccessKind::load, memory, group, address, size);
    }

    void memoryStore(const Memory* memory, const WorkItem* item, std::size_t address,
                     std::size_t size, const std::uint8_t* /*data*/) override {
        report(AccessKind::store, memory, item, address, size);
    }

    void memoryStore(const Memory* memory, const WorkGroup* group, std::size_t address,
                     std::size_t size, const std::uint8_t* /*data*/) override {
        report(AccessKind::store, memory, group, address, size);
    }

    // Every atomic operation loads, so its store need not be reported too.
    void memoryAtomicLoad(const Memory* memory, const WorkItem* item, oclgrind::AtomicOp /*op*/,
                          std::size_t address, std::size_t size) override {
        report(AccessKind::atomic, memory, item, address, size);
    }
};

// Never destroyed: a context may be released while the process exits.
std::map<const oclgrind::Context*, Forwarder>& forwarders() {
    static auto* const all = new std::map<const oclgrind::Context*, Forwarder>;
    return *all;
}

}  // namespace

extern "C" {

void course_report_to(Observer* observer) { listener = observer; }

// NOLINTBEGIN(readability-identifier-naming): Oclgrind's names
void initializePlugins(oclgrind::Context* context) {
    context->registerPlugin(&forwarders().try_emplace(context, context).first->second);
}

void releasePlugins(oclgrind::Context* context) {
    context->unregisterPlugin(&forwarders().at(context));
    forwarders().erase(context);
}
// NOLINTEND(readability-identifier-naming)

}  // extern "C"
}  // namespace course::opencl
