#include "scene.hpp"

namespace afterglow::render::gl {
namespace {

GLenum texel_format(TexelFormat format) {
    constexpr GLenum formats[] = {GL_R32F, GL_RGBA32F, GL_R32UI, GL_RGBA32UI, GL_RG32UI};
    return formats[static_cast<std::size_t>(format)];
}

void upload_data(const Frame& frame, Flight& flight) {
    flight.uniforms.fill(GL_UNIFORM_BUFFER, frame.uniforms.data, frame.uniforms.size,
                         max_uniform_bytes);
    glBindBufferRange(GL_UNIFORM_BUFFER, uniform_binding, flight.uniforms.name(), 0,
                      max_uniform_bytes);
    for (std::size_t index = 0; index < max_buffers; ++index) {
        const TexelBuffer buffer =
            index < frame.buffers.size ? frame.buffers[index] : TexelBuffer{};
        Flight::Texels& texels = flight.buffers[index];
        texels.stream.fill(GL_TEXTURE_BUFFER, buffer.bytes.data, buffer.bytes.size);
        glActiveTexture(GL_TEXTURE0 + first_buffer_binding + index);
        glBindTexture(GL_TEXTURE_BUFFER, texels.view);
        glTexBuffer(GL_TEXTURE_BUFFER, texel_format(buffer.format), texels.stream.name());
    }
    glActiveTexture(GL_TEXTURE0);
}

} // namespace

Scene::Scene() {
    constexpr GLfloat opaque_black[] = {0, 0, 0, 1};
    glBindFramebuffer(GL_FRAMEBUFFER, black_.framebuffer);
    glClearBufferfv(GL_COLOR, 0, opaque_black);
}

void Scene::clear_targets() {
    for (const Target& target : targets_)
        if (target.latest)
            target.latest->clear();
}

void Scene::fit(Target& target, const PassPlan* writer, Size size) {
    if (writer == nullptr) {
        target = {};
        return;
    }
    const GLenum format = writer->precision == Precision::half ? GL_RGBA16F : GL_RGBA32F;
    if (!target.latest || !target.latest->is(size, format, writer->mipmapped)) {
        target.spare.reset();
        Canvas fitted(size, format, writer->mipmapped);
        if (target.latest) {
            const Size old = target.latest->size;
            glBindFramebuffer(GL_READ_FRAMEBUFFER, target.latest->framebuffer);
            glBlitFramebuffer(0, 0, old.width, old.height, 0, 0, size.width, size.height,
                              GL_COLOR_BUFFER_BIT, GL_LINEAR);
            fitted.update_mipmaps();
        }
        target.latest = std::move(fitted);
    }
    if (writer->reads_itself && !target.spare)
        target.spare.emplace(size, format, writer->mipmapped);
}

GLuint Scene::texture_for(const Input& input, const Textures& textures) const {
    switch (input.kind) {
    case InputKind::target: {
        const std::optional<Canvas>& latest = targets_[input.index].latest;
        return latest ? latest->texture : zeros_.texture;
    }
    case InputKind::texture:
        return textures[input.index];
    case InputKind::world_color:
        return world_ ? world_->color().texture : zeros_.texture;
    case InputKind::world_depth:
        return world_ ? world_->depth().texture : zeros_.texture;
    default:
        return black_.texture;
    }
}

void Scene::run_pass(const PassPlan& pass, const Textures& textures) {
    for (std::size_t index = 0; index < pass.inputs.size(); ++index) {
        const Input& input = pass.inputs[index];
        const Filter filter = input.kind == InputKind::world_depth ? Filter::nearest : input.filter;
        glActiveTexture(GL_TEXTURE0 + first_input_binding + index);
        glBindTexture(GL_TEXTURE_2D, texture_for(input, textures));
        glBindSampler(first_input_binding + index, textures.sampler(filter, input.wrap));
    }
    glActiveTexture(GL_TEXTURE0);

    Canvas* written = nullptr;
    if (pass.target != no_target) {
        Target& target = targets_[pass.target];
        if (pass.reads_itself)
            std::swap(target.latest, target.spare);
        written = target.latest ? &*target.latest : nullptr;
    }
    GLuint outputs[] = {written != nullptr ? GLuint{written->texture} : 0,
                        pass.shows ? GLuint{shown_.texture} : 0};
    if (written != nullptr && pass.packed && pass.precision == Precision::half) {
        outputs[0] = written->packed_view();
        glBindImageTexture(target_binding, outputs[0], 0, GL_FALSE, 0, GL_READ_ONLY, GL_RG32UI);
    }
    GLenum attachments[2] = {};
    for (GLenum index = 0; index < 2; ++index) {
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + index, outputs[index], 0);
        attachments[index] = outputs[index] != 0 ? GL_COLOR_ATTACHMENT0 + index : GL_NONE;
    }
    glDrawBuffers(2, attachments);
    if (pass.in_place)
        glTextureBarrier();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (written != nullptr)
        written->update_mipmaps();
}

void Scene::run(const CompiledProgram& program, const Frame& frame, const Textures& textures,
                Flight& flight) {
    for (std::uint32_t index = 0; index < max_targets; ++index)
        fit(targets_[index], program.plan.writer(index), frame.scene);
    if (shown_.size != frame.scene) {
        shown_ = Canvas(frame.scene, screen_format);
        world_.reset();
    }
    upload_data(frame, flight);
    glViewport(0, 0, frame.scene.width, frame.scene.height);
    if (program.plan.reads_world) {
        if (!world_)
            world_.emplace(frame.scene);
        world_->draw(frame.triangles, flight);
    }
    glBindVertexArray(no_attributes_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    for (std::size_t index = 0; index < program.shaders.size(); ++index) {
        glUseProgram(program.shaders[index]);
        run_pass(program.plan.passes[index], textures);
    }
}

} // namespace afterglow::render::gl
