// A loaded PTX module: its variables placed in memory, its functions decoded when first called.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

#include "memory/device_memory.hpp"
#include "program/instruction_set.hpp"
#include "ptx/syntax.hpp"

namespace warpsim {

struct SharedVariable {
    std::string name;
    u32 slot = 0;
    u32 bytes = 0;
};

struct Parameter {
    u32 offset = 0;
    u32 bytes = 0;
};

struct Kernel {
    std::string name;
    u32 function = 0;
    std::vector<Parameter> parameters;
    u32 parameter_bytes = 0;
    std::vector<SharedVariable> shared;      // All that it or its callees name.
    std::vector<std::string> extern_shared;  // The names that it gives the dynamic shared memory.
    u64 static_shared_bytes = 0;
    u64 max_threads = 0;
};

std::vector<Parameter> kernel_parameters(const ptx::Function& kernel);

class Module {
public:
    // With `optimised`, this is the -G build of the same file, and the two share their variables.
    Module(std::string_view text, const InstructionSet& decoders, Sources& lines,
           DeviceMemory& memory, Module* optimised);

    [[nodiscard]] bool is_debug_build() const { return optimised_ != nullptr; }

    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] std::size_t function_count() const { return syntax_.functions.size(); }

    // By a symbol of either build.
    std::optional<Kernel> kernel(const std::string& symbol);
    Region* variable(const std::string& symbol);

    // Gives variables their initial values.
    void initialise();

    const Function& function(u32 index);
    [[nodiscard]] const ptx::Function& syntax_of(u32 index) const {
        return syntax_.functions[index];
    }
    [[nodiscard]] std::optional<u32> function_named(std::string_view symbol) const;
    [[nodiscard]] std::optional<u32> function_at(u64 address) const;

    // Of a function or a variable outside any function, in its own state space.
    std::optional<u64> address_of(std::string_view symbol);
    u32 shared_slot(const ptx::Variable& variable);

    // Null for a library's file.
    [[nodiscard]] const std::string* user_file(u64 index) const;

    const InstructionSet& isa;
    Sources& sources;

private:
    void place(const ptx::Variable& variable, DeviceMemory& memory);
    u64 function_address(u32 index);
    std::vector<const ptx::Variable*> shared_variables_of(u32 kernel) const;

    std::string_view text_;
    ptx::Module syntax_;
    Module* optimised_;
    std::vector<std::unique_ptr<Function>> decoded_;
    std::vector<std::string> function_names_;  // Demangled.
    std::unordered_map<std::string_view, u32> functions_;
    std::unordered_map<std::string_view, const ptx::Variable*> variables_;
    std::map<std::string, Region*> regions_;  // By demangled name.
    std::vector<std::pair<const ptx::Variable*, Region*>> owned_;
    std::map<const ptx::Variable*, u32> shared_slots_;
    std::vector<std::string> pointed_at_;  // Functions, in the order of their addresses.
    std::map<u64, std::string> user_files_;
};

}  // namespace warpsim
