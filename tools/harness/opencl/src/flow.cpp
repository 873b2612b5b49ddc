// Follows data from the test and the host through buffers and kernels, and back.
#include "flow.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace course::opencl {
namespace {

bool is_host_memory(const Span& span) { return (span.flags & CL_MEM_USE_HOST_PTR) != 0; }

bool is_blank(std::string_view data) {
    return data.find_first_not_of(data.front()) == std::string_view::npos;
}

}  // namespace

void FlowTracker::begin_run() {
    finish_load();
    for (auto& [address, buffer] : buffers_) {
        buffer.elements_accessed = 0;
        for (Byte& byte : buffer.bytes) byte.marks = {};
    }
    flow_ = {};
    in_run_ = true;
}

Flow FlowTracker::end_run() {
    finish_load();
    for (const WritableMap& map : std::exchange(maps_, {})) {
        if (map.readable) read_on_host(map.before.span, map.before.data.data());
    }
    in_run_ = false;
    return std::exchange(flow_, {});
}

void FlowTracker::allocated(const Span& whole) {
    finish_load();
    buffers_.erase(whole.buffer);
}

void FlowTracker::host_load(const Span& span) {
    finish_load();
    load_ = Load{span, std::string(span.data, span.size)};
}

void FlowTracker::host_store(const Span& span, const char* source) {
    if (load_ && load_->span.data == source && load_->span.size == span.size) {
        copy(*load_, span);
        load_.reset();
        return;
    }
    finish_load();
    write_on_host(span, source);
}

void FlowTracker::mapped(const Span& span, cl_map_flags flags) {
    finish_load();
    if (flags == CL_MAP_READ) {
        read_on_host(span, span.data);
        return;
    }
    // A map for writing shows the old contents too, though an upload does not look at them.
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION) {
        for (Byte& byte : bytes_of(span)) show_to_host(byte);
    }
    maps_.push_back({{span, std::string(span.data, span.size)}, (flags & CL_MAP_READ) != 0});
}

void FlowTracker::unmapped(const char* data) {
    finish_load();
    const auto map = std::ranges::find(
        maps_, data, [](const WritableMap& each) { return each.before.span.data; });
    if (map == maps_.end()) return;
    const auto& [span, before] = map->before;
    const std::string_view after(data, span.size);
    const bool changed = after != before;
    if (map->readable && !(changed && is_blank(after))) read_on_host(span, before.data());
    if (changed) write_on_host(span, data);
    maps_.erase(map);
}

void FlowTracker::kernel_access(AccessKind kind, const Span& span) {
    finish_load();
    const Marks before = bytes_of(span).front().marks;
    if (!before.kernel_read && !before.kernel_wrote) {
        flow_.elements_of_largest_array =
            std::max(flow_.elements_of_largest_array, ++buffer_of(span).elements_accessed);
    }
    if (kind != AccessKind::store) read_in_kernel(span);
    if (kind != AccessKind::load) write_in_kernel(span);
}

FlowTracker::Buffer& FlowTracker::buffer_of(const Span& span) {
    Buffer& buffer = buffers_[span.buffer];
    buffer.bytes.resize(span.buffer_size);
    return buffer;
}

std::span<FlowTracker::Byte> FlowTracker::bytes_of(const Span& span) {
    return std::span(buffer_of(span).bytes).subspan(span.offset, span.size);
}

void FlowTracker::finish_load() {
    if (!load_) return;
    read_on_host(load_->span, load_->data.data());
    load_.reset();
}

void FlowTracker::copy(const Load& from, const Span& to) {
    const std::span<Byte> source = bytes_of(from.span);
    const std::span<Byte> target = bytes_of(to);
    for (std::size_t index = 0; index < to.size; ++index) {
        target[index].origin = source[index].origin;
    }
    if (buffer_of(from.span).has_results) buffer_of(to).has_results = true;
    if (is_host_memory(to)) read_on_host(from.span, from.data.data());
}

void FlowTracker::read_on_host(const Span& span, const char* data) {
    if (buffer_of(span).has_results) flow_.host_read_a_result = true;
    if ((span.flags & CL_MEM_READ_ONLY) != 0) flow_.host_read_a_read_only_buffer = true;
    for (Byte& byte : bytes_of(span)) {
        show_to_host(byte);
        if (byte.origin == Origin::kernel) flow_.downloaded += *data;
        if (byte.origin == Origin::input && !byte.marks.host_read) {
            byte.marks.host_read = true;
            ++flow_.input_bytes_read_by_host;
        }
        ++data;
    }
}

void FlowTracker::write_on_host(const Span& span, const char* data) {
    const bool blank = is_blank({data, span.size});
    const Origin writer = in_run_ ? Origin::upload : Origin::input;
    for (Byte& byte : bytes_of(span)) byte.origin = blank ? Origin::blank : writer;
    if (blank) return;
    flow_.uploaded.append(data, span.size);
    if (flow_.input_bytes_read_by_host > 0) flow_.bytes_uploaded_after_that += span.size;
}

void FlowTracker::show_to_host(Byte& byte) {
    if (byte.marks.host_saw || byte.origin == Origin::blank || byte.origin == Origin::upload)
        return;
    byte.marks.host_saw = true;
    ++flow_.bytes_seen_by_host;
}

void FlowTracker::read_in_kernel(const Span& span) {
    const char* data = span.data;
    for (Byte& byte : bytes_of(span)) {
        // A buffer that is uploaded again has new data, so an upload is recorded at every read.
        const bool new_input = byte.origin == Origin::input && !byte.marks.kernel_read;
        if (new_input || byte.origin == Origin::upload) flow_.read_by_kernels += *data;
        if (new_input) ++flow_.input_bytes_read_by_kernels;
        byte.marks.kernel_read = true;
        ++data;
    }
}

void FlowTracker::write_in_kernel(const Span& span) {
    buffer_of(span).has_results = true;
    if (!bytes_of(span).front().marks.kernel_wrote) ++flow_.elements_written_by_kernels;
    for (Byte& byte : bytes_of(span)) {
        if (!byte.marks.kernel_wrote) ++flow_.bytes_written_by_kernels;
        byte.marks.kernel_wrote = true;
        byte.origin = Origin::kernel;
        if (is_host_memory(span)) show_to_host(byte);
    }
}

}  // namespace course::opencl
