// Owners for OpenGL's objects.
#pragma once

#include "afterglow/render/frame_plan.hpp"

#include <epoxy/gl.h>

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

/// Throws the driver's log if it refuses.
Object<Kind::program> link_program(const std::string& vertex, const std::string& fragment);

/// Says where an attribute lies in the bound array buffer.
void set_attribute(GLuint location, GLint count, GLenum type, std::size_t stride,
                   std::size_t offset);

/// Eight bits a channel. Without a stated size Mesa stores them as a window does, blue first,
/// which llvmpipe copies and scales several times as fast.
constexpr GLenum screen_format = GL_RGBA;

/// A texture with undefined contents.
struct Image {
    Image(Size image_size, GLenum image_format, bool with_mipmaps = false);

    bool is(Size wanted_size, GLenum wanted_format, bool with_mipmaps = false) const {
        return size == wanted_size && format == wanted_format && mipmapped == with_mipmaps;
    }
    void update_mipmaps() const;

    Object<Kind::texture> texture;
    Size size;
    GLenum format;
    bool mipmapped;
};

/// An image with a framebuffer, to be drawn to, cleared or copied.
struct Canvas : Image {
    /// Starts as zeros.
    Canvas(Size image_size, GLenum image_format, bool with_mipmaps = false);

    void clear() const;
    /// A texture that sees these half floats as Pass::packed does.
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
