#include "forms.hpp"

#include <initializer_list>

namespace warpsim::test {
namespace {

using Words = std::initializer_list<std::string>;
using Forms = std::vector<Form>;

Type type_of(const std::string& name) { return type_named(name).value(); }

std::string register_for(Type type, std::size_t number) {
    const char* family = size_of(type) == 8 ? "d" : size_of(type) == 4 ? "r" : "h";
    return std::string(type == Type::pred ? "p" : family).append(std::to_string(number));
}

void add(Forms& forms, const std::string& mnemonic, const std::string& result, Words inputs) {
    Form form{mnemonic + " " + register_for(type_of(result), 0), type_of(result), {}};
    for (const std::string& input : inputs) {
        form.inputs.push_back(type_of(input));
        form.code += ", " + register_for(form.inputs.back(), form.inputs.size());
    }
    form.code += ";";
    form.is_approximate = mnemonic.find(".approx") != std::string::npos ||
                          mnemonic.find(".full") != std::string::npos;
    forms.push_back(form);
}

// Every opcode with every type, which is that of the result and of all `count` inputs.
void add_all(Forms& forms, Words opcodes, Words types, int count) {
    for (const std::string& opcode : opcodes) {
        for (const std::string& t : types) {
            if (count == 1) add(forms, opcode + "." + t, t, {t});
            if (count == 2) add(forms, opcode + "." + t, t, {t, t});
            if (count == 3) add(forms, opcode + "." + t, t, {t, t, t});
        }
    }
}

void add_integers(Forms& forms) {
    const Words all = {"u16", "s16", "u32", "s32", "u64", "s64"};
    add_all(forms, {"add", "sub", "mul.lo", "mul.hi", "div", "rem", "min", "max"}, all, 2);
    add_all(forms, {"mad.lo", "mad.hi", "sad"}, all, 3);
    add_all(forms, {"abs", "neg"}, {"s16", "s32", "s64"}, 1);
    add_all(forms, {"add.sat", "sub.sat"}, {"s32"}, 2);
    add_all(forms, {"mad.hi.sat"}, {"s32"}, 3);
    add_all(forms, {"mul24.lo", "mul24.hi", "szext.clamp", "szext.wrap"}, {"u32", "s32"}, 2);
    add_all(forms, {"mad24.lo", "mad24.hi", "dp4a.u32", "dp4a.s32", "dp2a.lo.s32", "dp2a.hi.u32"},
            {"u32", "s32"}, 3);
    for (const std::string sign : {"u", "s"}) {
        add(forms, "mul.wide." + sign + "16", sign + "32", {"u16", "u16"});
        add(forms, "mul.wide." + sign + "32", sign + "64", {"u32", "u32"});
        add(forms, "mad.wide." + sign + "32", sign + "64", {"u32", "u32", "u64"});
    }
    const std::vector four(4, Type::uint32);
    forms.push_back({"add.cc.u32 r0, r1, r2; addc.u32 r0, r3, r4;", Type::uint32, four});
    forms.push_back(
        {"sub.cc.u32 r0, r1, r2; subc.cc.u32 r0, r3, r4; subc.u32 r0, r0, 0;", Type::uint32, four});
    forms.push_back(
        {"mad.lo.cc.u32 r0, r1, r2, r3; madc.hi.u32 r0, r1, r2, r4;", Type::uint32, four});
    forms.push_back(
        {"add.cc.u64 d0, d1, d2; addc.u64 d0, d3, 0;", Type::uint64, std::vector(3, Type::uint64)});
}

void add_bits(Forms& forms) {
    add_all(forms, {"and", "or", "xor"}, {"pred", "b16", "b32", "b64"}, 2);
    add_all(forms, {"not", "cnot"}, {"b16", "b32", "b64"}, 1);
    add_all(forms, {"bmsk.clamp", "bmsk.wrap"}, {"b32"}, 2);
    add_all(forms, {"prmt", "shf.l.wrap", "shf.l.clamp", "shf.r.wrap", "shf.r.clamp"}, {"b32"}, 3);
    for (const std::string bits : {"16", "32", "64"}) {
        for (const std::string shift : {"shl.b", "shr.u", "shr.s"})
            add(forms, shift + bits, "b" + bits, {"b" + bits, "u32"});
        add(forms, "selp.b" + bits, "b" + bits, {"b" + bits, "b" + bits, "pred"});
        if (bits == "16") continue;
        for (const std::string count :
             {"popc.b", "clz.b", "bfind.u", "bfind.s", "bfind.shiftamt.u"})
            add(forms, count + bits, "u32", {"b" + bits});
        add_all(forms, {"brev"}, {"b" + bits}, 1);
        // Positions and lengths past 255 are outside the instructions' range.
        for (const std::string field : {"bfe.u", "bfe.s", "bfi.b"}) {
            const std::string whole = "b" + bits;
            if (field == "bfi.b") {
                add(forms, field + bits, whole, {whole, whole, "u32", "u32"});
                forms.back().code.insert(0, "and.b32 r3, r3, 255; and.b32 r4, r4, 255; ");
            } else {
                add(forms, field + bits, whole, {whole, "u32", "u32"});
                forms.back().code.insert(0, "and.b32 r2, r2, 255; and.b32 r3, r3, 255; ");
            }
        }
    }
    const std::vector three(3, Type::b32);
    forms.push_back({"lop3.b32 r0, r1, r2, r3, 0x6A;", Type::b32, three});
    forms.push_back(
        {"and.b32 r2, r2, 31; rem.s32 r3, r3, 9; fns.b32 r0, r1, r2, r3;", Type::b32, three});
    forms.push_back({"mov.b64 {r0, r2}, d1; mov.b32 {h1, h2}, r2; mov.b64 d0, {h2, h1, h1, h2};",
                     Type::b64,
                     {Type::b64}});
}

void add_floats(Forms& forms) {
    for (const std::string mode : {".rn", ".rz", ".rm", ".rp"}) {
        add_all(forms, {"add" + mode, "sub" + mode, "mul" + mode, "div" + mode}, {"f32", "f64"}, 2);
        add_all(forms, {"sqrt" + mode, "rcp" + mode}, {"f32", "f64"}, 1);
        add_all(forms, {"fma" + mode}, {"f32", "f64"}, 3);
    }
    add_all(forms,
            {"add.rn.ftz", "add.rn.sat", "mul.rn.ftz", "div.rn.ftz", "min.ftz", "max.NaN",
             "div.approx", "div.full"},
            {"f32"}, 2);
    add_all(forms, {"fma.rn.ftz", "fma.rn.sat"}, {"f32", "f16"}, 3);
    add_all(forms, {"min", "max"}, {"f32", "f64", "f16", "f16x2", "bf16", "bf16x2"}, 2);
    add_all(forms, {"abs", "neg"}, {"f32", "f64", "f16", "f16x2", "bf16", "bf16x2"}, 1);
    add_all(forms, {"copysign"}, {"f32", "f64"}, 2);
    add_all(forms, {"add.rn", "sub.rn", "mul.rn", "add.rn.sat"}, {"f16", "f16x2"}, 2);
    add_all(forms, {"fma.rn", "fma.rn.relu"}, {"f16", "f16x2", "bf16", "bf16x2"}, 3);
    add_all(forms,
            {"rcp.approx", "rcp.approx.ftz", "sqrt.approx", "rsqrt.approx", "rsqrt.approx.ftz",
             "lg2.approx", "ex2.approx", "ex2.approx.ftz", "tanh.approx"},
            {"f32"}, 1);
    add_all(forms, {"rcp.approx.ftz", "rsqrt.approx"}, {"f64"}, 1);
    for (const std::string function : {"sin", "cos"}) {
        add_all(forms, {function + ".approx"}, {"f32"}, 1);
        forms.back().code.insert(
            0, "min.f32 r1, r1, 3.0; max.f32 r1, r1, -3.0; ");  // Where its error is bounded.
    }
    for (const std::string kind :
         {"finite", "infinite", "number", "notanumber", "normal", "subnormal"}) {
        for (const std::string t : {"f32", "f64"})
            add(forms, "testp." + kind + "." + t, "pred", {t});
    }
}

void add_comparisons(Forms& forms) {
    for (const std::string test : {"eq", "ne", "lt", "le", "gt", "ge"}) {
        for (const std::string t : {"u16", "s16", "u32", "s32", "u64", "s64"})
            add(forms, "setp." + test + "." + t, "pred", {t, t});
        for (const std::string t : {".f16", ".f32", ".f64", "u.f16", "u.f32", "u.f64"}) {
            const std::string type = t.substr(t.size() - 3);
            add(forms, "setp." + test + t, "pred", {type, type});
        }
    }
    for (const std::string test : {"num", "nan", "lt.ftz"})
        add(forms, "setp." + test + ".f32", "pred", {"f32", "f32"});
    for (const std::string test : {"lo", "hs"})
        add(forms, "setp." + test + ".u32", "pred", {"u32", "u32"});
    for (const std::string logic : {"and", "or", "xor"})
        add(forms, "setp.lt." + logic + ".s32", "pred", {"s32", "s32", "pred"});
    add(forms, "set.lt.u32.f32", "u32", {"f32", "f32"});
    add(forms, "set.ge.f32.s32", "f32", {"s32", "s32"});
    for (const std::string t : {"f16x2", "u32"})
        add(forms, "set.lt." + t + ".f16x2", "b32", {"f16x2", "f16x2"});
    for (const std::string t : {"s32", "f32"})
        add(forms, "slct.b32." + t, "b32", {"b32", "b32", t});
}

void add_conversions(Forms& forms) {
    const auto convert = [&](const std::string& modifiers, const std::string& to,
                             const std::string& from) {
        add(forms, "cvt" + modifiers + "." + to + "." + from, to, {from});
    };
    const Words integers = {"u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64"};
    for (const std::string& to : integers) {
        for (const std::string& from : integers) convert("", to, from);
        if (size_of(type_of(to)) < 8) convert(".sat", to, "s64");
        for (const std::string real : {"f16", "f32", "f64"}) {
            for (const std::string mode : {".rn", ".rz", ".rm", ".rp"}) {
                if (size_of(type_of(to)) < 4 && mode != ".rz") continue;
                convert(mode + "i", to, real);
                convert(mode, real, to);
            }
        }
    }
    for (const std::string mode : {".rn", ".rz", ".rm", ".rp"}) {
        for (const std::string real : {"f16", "f32", "f64"}) convert(mode + "i", real, real);
        convert(mode, "f32", "f64");
        convert(mode, "f16", "f32");
        convert(mode, "f16", "f64");
    }
    for (const std::string mode : {".rn", ".rz", ".rn.relu"}) {
        convert(mode, "bf16", "f32");
        for (const std::string t : {"f16x2", "bf16x2"})
            add(forms, "cvt" + mode + "." + t + ".f32", t, {"f32", "f32"});
    }
    convert("", "f32", "f16");
    convert("", "f64", "f16");
    convert("", "f64", "f32");
    convert(".ftz", "f64", "f32");
    convert(".sat", "f32", "f32");
    convert(".rpi.ftz", "s32", "f32");
    convert(".rna", "tf32", "f32");
}

void add_atomics(Forms& forms) {
    for (const std::string name :
         {"add.u32", "add.u64", "min.s32", "max.u32", "min.u64", "max.s64", "inc.u32", "dec.u32",
          "and.b32", "or.b64", "xor.b32", "exch.b32", "cas.b16", "cas.b32", "cas.b64", "add.f32",
          "add.f64", "add.noftz.f16", "add.noftz.f16x2"}) {
        const Type type = type_of(name.substr(name.rfind('.') + 1));
        const std::string bits = std::to_string(bits_of(type));
        const auto reg = [&](std::size_t number) { return register_for(type, number); };
        forms.push_back({"st.global.b" + bits + " [cell], " + reg(1) + "; atom.global." + name +
                             " " + reg(0) + ", [cell], " + reg(2) +
                             (name.starts_with("cas") ? ", " + reg(3) : "") + "; ld.global.b" +
                             bits + " " + reg(0) + ", [cell];",
                         type, std::vector(3, type)});
    }
}

void add_collectives(Forms& forms) {
    const std::vector three(3, Type::b32);
    for (const std::string mode : {"up", "down", "bfly", "idx"}) {
        forms.push_back({"shfl.sync." + mode + ".b32 r0|p0, r1, r2, r3, -1; @p0 not.b32 r0, r0;",
                         Type::b32, three});
    }
    for (const std::string mode : {"all", "any", "uni"})
        forms.push_back({"vote.sync." + mode + ".pred p0, p2, -1;", Type::pred, three});
    forms.push_back({"vote.sync.ballot.b32 r0, !p1, -1;", Type::b32, three});
    forms.push_back({"match.any.sync.b32 r0, r1, -1;", Type::b32, three});
    forms.push_back({"match.all.sync.b32 r0|p0, r2, -1;", Type::b32, three});
    forms.push_back({"match.any.sync.b64 r0, d2, -1;", Type::b32, {Type::b64, Type::b64}});
    for (const std::string name :
         {"add.s32", "min.s32", "max.u32", "and.b32", "or.b32", "xor.b32"}) {
        forms.push_back({"redux.sync." + name + " r0, r1, -1;", Type::b32, three});
    }
    for (const std::string half : {"r0, r4", "r4, r0"}) {
        forms.push_back(
            {"mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {" + half + "}, {r1}, {r2}, {r3, r3};",
             Type::b32, three});
    }
}

}  // namespace

std::vector<Form> all_forms() {
    Forms forms;
    for (const auto family : {add_integers, add_bits, add_floats, add_comparisons, add_conversions,
                              add_atomics, add_collectives})
        family(forms);
    return forms;
}

std::string ptx_for(const Form& form) {
    std::string text = R"(.version 7.8
.target sm_80
.address_size 64
.visible .entry form(.param .u64 operands, .param .u64 results) {
.reg .b16 h<5>; .reg .b32 r<5>; .reg .b64 d<5>; .reg .pred p<5>; .reg .b64 in, cell;
ld.param.u64 in, [operands]; ld.param.u64 cell, [results];
mov.u32 r1, %tid.x; mov.u32 r2, %ctaid.x; mad.lo.u32 r1, r2, 256, r1;
mad.wide.u32 in, r1, 32, in; mad.wide.u32 cell, r1, 8, cell;
)";
    for (unsigned index = 1; index <= operands_per_case; ++index) {
        std::string load = "ld.global.u64 d#, [in+" + std::to_string(8 * (index - 1)) +
                           "]; cvt.u32.u64 r#, d#; cvt.u16.u64 h#, d#; and.b32 r0, r#, 1; "
                           "setp.ne.u32 p#, r0, 0;\n";
        for (char& c : load) c = c == '#' ? static_cast<char>('0' + index) : c;
        text += load;
    }
    text += form.code + "\n";
    if (form.result == Type::pred) {
        text += "selp.u64 d0, 1, 0, p0;";
    } else if (size_of(form.result) < 8) {
        text += size_of(form.result) == 4 ? "cvt.u64.u32 d0, r0;" : "cvt.u64.u16 d0, h0;";
    }
    return text + "\nst.global.u64 [cell], d0; ret;\n}\n";
}

}  // namespace warpsim::test
