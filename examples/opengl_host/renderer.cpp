#include "renderer.hpp"

#include <algorithm>

namespace {

enum Uniform : GLint { ViewProjection, FirstInstance, Block, ProxyMin, ProxyMax };

constexpr const char* vertex_shader = R"(#version 450
layout(location = 0) uniform mat4 view_projection;
layout(location = 1) uniform int first_instance; // Negative for an occlusion proxy.
layout(location = 3) uniform vec3 proxy_min;
layout(location = 4) uniform vec3 proxy_max;
layout(std430, binding = 0) readonly buffer Order { uint order[]; };
layout(std430, binding = 1) readonly buffer Transforms { mat3x4 transforms[]; };
layout(location = 0) in vec3 vertex;
out vec3 position;

void main() {
    position = first_instance < 0
        ? mix(proxy_min, proxy_max, vertex)
        : vec4(vertex, 1) * transforms[order[first_instance + gl_InstanceID]];
    gl_Position = view_projection * vec4(position, 1);
})";

constexpr const char* fragment_shader = R"(#version 450
struct Paint { vec3 color; float ambient; };
layout(location = 2) uniform uint block;
layout(std140, binding = 2) readonly buffer Materials { Paint paints[]; };
in vec3 position;
out vec4 pixel;

void main() {
    vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
    float sun = max(dot(normal, vec3(0.36, 0.8, 0.48)), 0);
    pixel = vec4(paints[block].color * mix(sun, 1, paints[block].ambient), 1);
})";

void use_program() {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] : {std::pair{GL_VERTEX_SHADER, vertex_shader},
                                        std::pair{GL_FRAGMENT_SHADER, fragment_shader}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
}

void use_framebuffer(Extent size) {
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    for (const auto& [attachment, format] :
         {std::pair{GL_COLOR_ATTACHMENT0, GL_RGBA8},
          std::pair{GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24}}) {
        GLuint image = 0;
        glCreateRenderbuffers(1, &image);
        glNamedRenderbufferStorage(image, format, GLsizei(size.width), GLsizei(size.height));
        glNamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, image);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, GLsizei(size.width), GLsizei(size.height));
}

std::vector<glm::vec3> cube_triangles() {
    std::vector<glm::vec3> triangles;
    for (const int corner : {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                             2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}) {
        triangles.emplace_back(corner & 1, corner >> 1 & 1, corner >> 2);
    }
    return triangles;
}

/// The snapshot's arrays are already what the shaders read, so they go up as they are.
void upload_arrays(const Snapshot& frame, Recording& recording) {
    constexpr std::size_t alignment = 256; // The most that GL may ask of a storage binding.
    const std::array parts{BatchPart{std::as_bytes(frame.instance_order()), alignment},
                           BatchPart{std::as_bytes(frame.transforms()), alignment},
                           BatchPart{frame.material_bytes(), alignment}};
    std::array<Lease, parts.size()> slices;
    must(recording.upload(parts, slices));
    for (GLuint binding = 0; const Lease& slice : slices) {
        if (slice.size() > 0) {
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, slice.page<GlPage>().buffer(),
                              GLintptr(slice.offset()), GLsizeiptr(slice.size()));
        }
        ++binding;
    }
}

void draw_mesh(const Mesh& mesh, std::uint32_t instances) {
    glBindVertexBuffer(0, GLuint(*mesh.host_handle()), 0, sizeof(glm::vec3));
    glDrawArraysInstanced(GL_TRIANGLES, 0, GLsizei(3 * mesh.triangle_count()), GLsizei(instances));
}

void issue(const Snapshot& frame, const Draw& draw) {
    const FrameMaterial& material = frame.materials()[draw.material];
    glUniform1i(FirstInstance, GLint(draw.first));
    glUniform1ui(Block,
                 material.byte_offset / frame.layouts()[material.layout].layout->block_size());
    glFrontFace(draw.mirrored ? GL_CW : GL_CCW);
    draw_mesh(*frame.meshes()[draw.mesh], draw.count);
}

std::uint64_t take_result(GLuint query) {
    GLuint64 result = 0;
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &result);
    glDeleteQueries(1, &query);
    return result;
}

} // namespace

GlRenderer::GlRenderer()
    : paint_(must(MaterialLayout::create(
          {.name = "paint", .parameters = {{"color", glm::vec3{1}}, {"ambient", 0.3F}}}))),
      cube_(make_mesh(cube_triangles())) {
    use_program();
    use_framebuffer(size);
    GLuint vertex_array = 0;
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glEnableVertexAttribArray(0);
    glVertexAttribFormat(0, 3, GL_FLOAT, GL_FALSE, 0);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

MeshRef GlRenderer::make_mesh(std::span<const glm::vec3> triangles) {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, GLsizeiptr(triangles.size_bytes()), triangles.data(), 0);
    Box bounds;
    for (const glm::vec3& vertex : triangles) {
        bounds.add(vertex);
    }
    return must(Mesh::from_host({.handle = buffer,
                                 .bounds = bounds,
                                 .triangle_count = std::uint32_t(triangles.size() / 3)}));
}

void GlRenderer::draw(const Snapshot& frame) {
    Recording recording = must(ring_.begin(uploads_.next()));
    upload_arrays(frame, recording);

    const View& view = frame.cameras().front();
    const glm::mat4 view_projection = view.projection * view.view;
    glUniformMatrix4fv(ViewProjection, 1, GL_FALSE, &view_projection[0][0]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    Queries queries{recording.fence(), frame.reply(), view.tests.first,
                    std::vector<GLuint>(view.tests.count)};
    glGenQueries(GLsizei(queries.tests.size()), queries.tests.data());
    glGenQueries(1, &queries.triangles);
    glBeginQuery(GL_PRIMITIVES_GENERATED, queries.triangles);

    for (const Draw& draw : frame[view.opaque]) {
        issue(frame, draw);
    }
    run_tests(frame[view.tests], queries.tests);
    // These were hidden a few frames ago. This frame's own test decides, so none can pop in late.
    for (const Draw& draw : frame[view.deferred]) {
        glBeginConditionalRender(queries.tests[draw.test - view.tests.first], GL_QUERY_WAIT);
        issue(frame, draw);
        glEndConditionalRender();
    }

    glEndQuery(GL_PRIMITIVES_GENERATED);
    uploads_.signal();
    must(recording.submit());
    in_flight_.push_back(std::move(queries));
    send_answers();
}

void GlRenderer::run_tests(std::span<const OcclusionTest> tests,
                           std::span<const GLuint> queries) const {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glFrontFace(GL_CCW);
    glUniform1i(FirstInstance, -1);
    for (std::size_t i = 0; i < tests.size(); ++i) {
        glUniform3fv(ProxyMin, 1, &tests[i].min.x);
        glUniform3fv(ProxyMax, 1, &tests[i].max.x);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[i]);
        draw_mesh(*cube_, 1);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
}

/// Results are read only behind their frame's fence, so reading never stalls. Whether one is still
/// about the same object and camera is for the preparer to judge.
void GlRenderer::send_answers() {
    must(ring_.advance(uploads_.completed()));
    while (!in_flight_.empty() && ring_.timelines().reached(in_flight_.front().fence)) {
        const Queries& done = in_flight_.front();
        std::vector<std::uint64_t> samples(done.tests.size());
        std::ranges::transform(done.tests, samples.begin(), take_result);
        done.reply.occlusion(done.first_test, samples);
        done.reply.figures(0, {.triangles = take_result(done.triangles)});
        in_flight_.pop_front();
    }
}

std::vector<Pixel> GlRenderer::finish() {
    must(ring_.drain());
    send_answers();
    std::vector<Pixel> pixels(size.width * size.height);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    if (const GLenum error = glGetError()) {
        throw std::runtime_error("OpenGL error " + std::to_string(error));
    }
    return pixels;
}
