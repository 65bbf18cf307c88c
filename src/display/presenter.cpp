#include "display/presenter.h"

#include <glad/glad.h>

#include <array>
#include <stdexcept>
#include <string>

#include "assets/embedded.h"

namespace dim3viz {
namespace {

void attach(GLuint program, GLenum kind, std::span<const unsigned char> source) {
  const GLuint shader = glCreateShader(kind);
  const auto* text = reinterpret_cast<const char*>(source.data());
  const auto length = static_cast<GLint>(source.size());
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on until the program goes.
}

}  // namespace

Presenter::Presenter() : program_(glCreateProgram()) {
  attach(program_, GL_VERTEX_SHADER, embedded::present_vert());
  attach(program_, GL_FRAGMENT_SHADER, embedded::present_frag());
  glLinkProgram(program_);
  GLint linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 1024> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    throw std::runtime_error("OpenGL refused our shaders. Update the graphics driver. It said: " +
                             std::string(log.data()));
  }
  glGenVertexArrays(1, &vertex_array_);
}

Presenter::~Presenter() {
  glDeleteVertexArrays(1, &vertex_array_);
  glDeleteProgram(program_);
}

void Presenter::draw(const Texture& texture, glm::ivec2 corner) const {
  glViewport(corner.x, corner.y, texture.size().x, texture.size().y);
  glUseProgram(program_);
  glBindVertexArray(vertex_array_);
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace dim3viz
