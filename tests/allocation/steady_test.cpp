// Once a game has been through all that it does, a tick and its picture allocate nothing. The count
// is of operator new, on every thread: all of our memory comes from there, and Mesa's from malloc.
#include "afterglow/app/bake/bake.hpp"
#include "afterglow/player/session.hpp"
#include "support/catch.hpp"
#include "support/folders.hpp"

#include <atomic>
#include <cstdlib>

namespace {

std::atomic<std::size_t> allocations;

void* allocate(std::size_t bytes, std::align_val_t alignment) noexcept {
    ++allocations;
    void* memory = nullptr;
    if (posix_memalign(&memory, std::max(static_cast<std::size_t>(alignment), sizeof memory),
                       bytes))
        std::abort();
    return memory;
}

constexpr std::align_val_t usual_alignment{alignof(std::max_align_t)};

} // namespace

// A sanitizer has its own of each form, so none can be left to fall back on another.
#define REPLACE(NEW, DELETE)                                                                       \
    void* operator NEW(std::size_t bytes) {                                                        \
        return allocate(bytes, usual_alignment);                                                   \
    }                                                                                              \
    void* operator NEW(std::size_t bytes, const std::nothrow_t&) noexcept {                        \
        return allocate(bytes, usual_alignment);                                                   \
    }                                                                                              \
    void* operator NEW(std::size_t bytes, std::align_val_t to) {                                   \
        return allocate(bytes, to);                                                                \
    }                                                                                              \
    void* operator NEW(std::size_t bytes, std::align_val_t to, const std::nothrow_t&) noexcept {   \
        return allocate(bytes, to);                                                                \
    }                                                                                              \
    [[gnu::noinline]] void operator DELETE(void* memory) noexcept {                                \
        std::free(memory);                                                                         \
    }                                                                                              \
    [[gnu::noinline]] void operator DELETE(void* memory, std::size_t) noexcept {                   \
        std::free(memory);                                                                         \
    }                                                                                              \
    [[gnu::noinline]] void operator DELETE(void* memory, std::align_val_t) noexcept {              \
        std::free(memory);                                                                         \
    }                                                                                              \
    [[gnu::noinline]] void operator DELETE(void* memory, std::size_t, std::align_val_t) noexcept { \
        std::free(memory);                                                                         \
    }
REPLACE(new, delete)
REPLACE(new[], delete[])

namespace afterglow::test {
namespace {

using namespace app;
using namespace player;

TEST_CASE("a steady tick and its picture allocate nothing") {
    using Case = std::pair<const char*, vm::Backend>;
    const auto [renderer_name, backend] =
        GENERATE(Case{"gl", vm::Backend::native}, Case{"vk", vm::Backend::interpreter});
    const GameSource source = find_game(source_folder() / "tests/allocation/game");
    Diagnostics diagnostics;
    const std::shared_ptr<const Game> game = bake_game(source, diagnostics);
    INFO(describe(diagnostics));
    REQUIRE(game);
    render::Renderer renderer({.name = renderer_name});
    Statistics statistics(false);
    Session session({.backend = backend}, statistics, game, {});
    Painter painter(renderer, 0);
    painter.use(bake_shader(source, *game, renderer, diagnostics), *game);
    INFO(describe(diagnostics));
    REQUIRE(painter.shader().shader);

    const Framing framing = fit_framing({320, 180}, std::nullopt, 1);
    const auto allocations_in = [&](int ticks) {
        const std::size_t before = allocations;
        bool faulted = false;
        for (; ticks > 0; --ticks) {
            faulted = session.tick({}, {}).fault || faulted;
            painter.draw(session.simulation(), framing, true);
        }
        renderer.wait();
        const std::size_t made = allocations - before;
        REQUIRE(!faulted);
        return made;
    };
    CHECK(allocations_in(120) > 0);
    CHECK(allocations_in(120) == 0);
}

} // namespace
} // namespace afterglow::test
