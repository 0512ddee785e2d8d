#include "native/native.hpp"

#include "native/instructions.hpp"

#include <algorithm>
#include <stdexcept>

namespace afterglow::vm::native {
namespace {

namespace memory = asmjit::VirtMem;

class AssemblyErrors final : public asmjit::ErrorHandler {
    void handleError(asmjit::Error, const char* message, asmjit::BaseEmitter*) override {
        throw std::logic_error(std::string("cannot assemble native code: ") + message);
    }
};

class NativeCode final : public runtime::Executable {
public:
    NativeCode(const ir::Module& module, runtime::Runtime& runtime)
        : workspace_(runtime.workspace()) {
        asmjit::CodeHolder code;
        AssemblyErrors errors;
        code.init(asmjit::Environment::host());
        code.setErrorHandler(&errors);
        x86::Assembler assembler(&code);
        assembler.addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
        ModuleEmission emission{.assembler = assembler,
                                .module = module,
                                .runtime = runtime,
                                .routines = emit_routines(assembler, runtime)};
        emission.functions.resize(module.functions.size());
        std::ranges::generate(emission.functions, [&] { return assembler.newLabel(); });
        for (std::size_t index = 0; index < module.functions.size(); ++index) {
            assembler.align(asmjit::AlignMode::kCode, 16);
            assembler.bind(emission.functions[index]);
            entries_.push_back(assembler.offset());
            emit_function(emission, module.functions[index]);
        }
        enter_ = code.labelOffset(emission.routines.enter);
        install({assembler.bufferData(), assembler.offset()});
    }

    ~NativeCode() override { memory::release(pages_, size_); }

    bool run(std::uint32_t function, State& state) override {
        using Enter = bool (*)(void*, float*, runtime::Cell*, runtime::Cell*);
        auto* const bytes = static_cast<std::uint8_t*>(pages_);
        return reinterpret_cast<Enter>(bytes + enter_)(bytes + entries_[function], state.cells(),
                                                       workspace_.cells(), workspace_.stack());
    }

private:
    /// The pages are writable, and then executable, but never both.
    void install(std::span<const std::uint8_t> bytes) {
        size_ = asmjit::Support::alignUp(bytes.size(), memory::info().pageSize);
        if (memory::alloc(&pages_, size_, memory::MemoryFlags::kAccessRW) == asmjit::kErrorOk) {
            std::ranges::copy(bytes, static_cast<std::uint8_t*>(pages_));
            if (memory::protect(pages_, size_, memory::MemoryFlags::kAccessRX) == asmjit::kErrorOk)
                return;
            memory::release(pages_, size_);
        }
        throw Error("this system does not allow generated code to run", "use `--vm interp`");
    }

    runtime::Workspace& workspace_;
    void* pages_ = nullptr;
    std::size_t size_ = 0;
    std::size_t enter_ = 0;
    std::vector<std::size_t> entries_;
};

} // namespace

bool supported() {
    const asmjit::CpuInfo& processor = asmjit::CpuInfo::host();
    return processor.arch() == asmjit::Arch::kX64 && processor.features().x86().hasAVX();
}

bool wide_supported() {
    const auto& features = asmjit::CpuInfo::host().features().x86();
    return supported() && features.hasAVX2() && features.hasFMA() && features.hasPOPCNT();
}

std::unique_ptr<runtime::Executable> generate(const ir::Module& module, runtime::Runtime& runtime) {
    return std::make_unique<NativeCode>(module, runtime);
}

} // namespace afterglow::vm::native
