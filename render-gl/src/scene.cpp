#include "scene.hpp"

#include "afterglow/render/llvmpipe.hpp"

namespace afterglow::render::gl {

Scene::Scene(const Driver& driver) : driver_(driver) {
    constexpr GLfloat opaque_black[] = {0, 0, 0, 1};
    glBindFramebuffer(GL_FRAMEBUFFER, black_.framebuffer);
    glClearBufferfv(GL_COLOR, 0, opaque_black);
    // Before OpenGL 4.1, a framebuffer is incomplete if it would read from an attachment that it
    // lacks, as this one does for a pass with no target.
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glReadBuffer(GL_NONE);
}

void Scene::clear_targets() {
    for (const Target& target : targets_)
        if (target.latest)
            target.latest->clear();
}

void Scene::upload_data(const Frame& frame, FrameSlot& slot) const {
    slot.uniforms.fill(GL_UNIFORM_BUFFER, frame.uniforms.data, frame.uniforms.size,
                       max_uniform_bytes);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, slot.uniforms.name(), 0, max_uniform_bytes);
    for (std::size_t index = 0; index < frame.buffers.size; ++index)
        slot.buffers[index].fill(frame.buffers[index], driver_.device);
}

void Scene::fit(Target& target, const PassPlan* writer, Size size) const {
    if (writer == nullptr) {
        target = {};
        return;
    }
    const Format half = driver_.device.llvmpipe ? viewable_rgba16f : rgba16f;
    const Format format = writer->precision == Precision::half ? half : rgba32f;
    const bool mipmapped = writer->mipmapped && can_filter(format);
    if (!target.latest || !target.latest->is(size, format, mipmapped)) {
        target.spare.reset();
        RenderTarget fitted(size, format, mipmapped);
        if (target.latest) {
            const Size old = target.latest->size;
            glBindFramebuffer(GL_READ_FRAMEBUFFER, target.latest->framebuffer);
            glBlitFramebuffer(0, 0, old.width, old.height, 0, 0, size.width, size.height,
                              GL_COLOR_BUFFER_BIT,
                              can_filter(target.latest->format) ? GL_LINEAR : GL_NEAREST);
            fitted.update_mipmaps();
        }
        target.latest = std::move(fitted);
    }
    if (writer->reads_itself && !target.spare)
        target.spare.emplace(size, format, mipmapped);
}

const Image& Scene::image_for(const Input& input, const Textures& textures) const {
    switch (input.kind) {
    case InputKind::target: {
        const std::optional<RenderTarget>& latest = targets_[input.index].latest;
        return latest ? *latest : zeros_;
    }
    case InputKind::texture:
        return textures[input.index];
    case InputKind::world_color:
        return world_ ? world_->color() : zeros_;
    case InputKind::world_depth:
        return world_ ? world_->depth() : zeros_;
    default:
        return black_;
    }
}

void Scene::bind_inputs(const PassPlan& pass, const Textures& textures,
                        const FrameSlot& slot) const {
    for (GLuint unit = 0; unit < pass.inputs.size(); ++unit) {
        const Input& input = pass.inputs[unit];
        Filter filter = Filter::nearest;
        glActiveTexture(GL_TEXTURE0 + unit);
        if (input.kind == InputKind::buffer) {
            slot.buffers[input.index].bind();
        } else {
            const Image& image = image_for(input, textures);
            glBindTexture(GL_TEXTURE_2D, image.texture);
            if (input.kind != InputKind::world_depth && can_filter(image.format))
                filter = input.filter;
        }
        glBindSampler(unit, textures.sampler(filter, input.wrap));
    }
    glActiveTexture(GL_TEXTURE0);
}

void Scene::run_pass(const PassPlan& pass) {
    GLuint outputs[] = {0, pass.shows ? GLuint{shown_.texture} : 0};
    RenderTarget* written = nullptr;
    if (pass.target != no_target) {
        auto& [latest, spare] = targets_[pass.target];
        const bool packed = latest && latest->format == viewable_rgba16f;
        if (packed) {
            glBindImageTexture(llvmpipe::previous_binding, latest->packed_view(), 0, GL_FALSE, 0,
                               GL_READ_ONLY, GL_RG32UI);
            glTextureBarrier();
        }
        if (pass.reads_itself)
            std::swap(latest, spare);
        if (latest) {
            written = &*latest;
            outputs[0] = packed ? written->packed_view() : GLuint{written->texture};
        }
    }
    GLenum attachments[2] = {};
    for (GLenum index = 0; index < 2; ++index) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + index, GL_TEXTURE_2D,
                               outputs[index], 0);
        attachments[index] = outputs[index] != 0 ? GL_COLOR_ATTACHMENT0 + index : GL_NONE;
    }
    glDrawBuffers(2, attachments);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (written != nullptr)
        written->update_mipmaps();
}

void Scene::run(const CompiledProgram& program, const Frame& frame, const Textures& textures,
                FrameSlot& slot) {
    for (std::uint32_t index = 0; index < max_targets; ++index)
        fit(targets_[index], program.plan.writer(index), frame.scene);
    if (!shown_.is(frame.scene, screen_format(driver_))) {
        shown_ = RenderTarget(frame.scene, screen_format(driver_));
        world_.reset();
    }
    upload_data(frame, slot);
    glViewport(0, 0, frame.scene.width, frame.scene.height);
    if (program.plan.reads_world) {
        if (!world_)
            world_.emplace(frame.scene, driver_);
        world_->draw(frame.triangles, slot);
    }
    glBindVertexArray(no_attributes_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    for (std::size_t index = 0; index < program.shaders.size(); ++index) {
        glUseProgram(program.shaders[index]);
        bind_inputs(program.plan.passes[index], textures, slot);
        run_pass(program.plan.passes[index]);
    }
}

} // namespace afterglow::render::gl
