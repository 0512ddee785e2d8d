// Owners for OpenGL's objects.
#pragma once

#include "driver.hpp"
#include "functions.hpp"

#include "afterglow/render/frame_plan.hpp"

#include <optional>
#include <string>
#include <utility>

namespace afterglow::render::gl {

enum class Kind { buffer, texture, sampler, framebuffer, vertex_array, query, program };

GLuint create_object(Kind kind);
void delete_object(Kind kind, GLuint name);

template <Kind ObjectKind>
class Object {
public:
    Object() : name_(create_object(ObjectKind)) {}
    ~Object() { delete_object(ObjectKind, name_); }
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }

    operator GLuint() const { return name_; }

private:
    GLuint name_;
};

/// Throws if the context was lost or a call has failed since the last check.
void check_errors();

/// A source with no `#version` gets the one that suits the driver. Throws the driver's log if it
/// refuses.
Object<Kind::program> link_program(const Driver& driver, const std::string& vertex,
                                   const std::string& fragment);

/// Says where an attribute lies in the bound array buffer.
void set_attribute(GLuint location, GLint count, GLenum type, std::size_t stride,
                   std::size_t offset);

/// The three arguments by which glTexImage2D knows a format.
struct Format {
    GLenum internal;
    GLenum layout;
    GLenum type;

    bool operator==(const Format&) const = default;
};

constexpr Format rgba8 = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
constexpr Format rgba16f = {GL_RGBA16F, GL_RGBA, GL_FLOAT};
/// The same, made in a way that needs OpenGL 4.2 and allows RenderTarget::packed_view.
constexpr Format viewable_rgba16f = {GL_RGBA16F, GL_NONE, GL_NONE};
constexpr Format rgba32f = {GL_RGBA32F, GL_RGBA, GL_FLOAT};
/// With no stated size, Mesa stores this as it does a window, blue first.
constexpr Format bgra8 = {GL_RGBA, GL_BGRA, GL_UNSIGNED_BYTE};

/// llvmpipe copies and scales images that are like the window's several times as fast.
inline Format screen_format(const Driver& driver) {
    return driver.device.llvmpipe ? bgra8 : rgba8;
}

/// A texture with undefined contents.
struct Image {
    Image(Size image_size, Format image_format, bool with_mipmaps = false);

    bool is(Size wanted_size, Format wanted_format, bool with_mipmaps = false) const {
        return size == wanted_size && format == wanted_format && mipmapped == with_mipmaps;
    }
    void update_mipmaps() const;

    Object<Kind::texture> texture;
    Size size;
    Format format;
    bool mipmapped;
};

/// An image with a framebuffer, to be drawn to, cleared or copied.
struct RenderTarget : Image {
    /// Starts as zeros.
    RenderTarget(Size image_size, Format image_format, bool with_mipmaps = false);

    void clear() const;
    /// A texture that sees these half floats as whole numbers, for the llvmpipe extension.
    GLuint packed_view();

    Object<Kind::framebuffer> framebuffer;

private:
    std::optional<Object<Kind::texture>> packed_view_;
};

/// A buffer that is refilled for a frame, once the device is done with its last contents.
class Stream {
public:
    /// Leaves the buffer bound to `target`.
    void fill(GLenum target, const void* data, std::size_t bytes, std::size_t least_capacity = 0);
    GLuint name() const { return buffer_; }

private:
    Object<Kind::buffer> buffer_;
    std::size_t capacity_ = 0;
};

} // namespace afterglow::render::gl
