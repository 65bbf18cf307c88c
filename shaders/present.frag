#version 330 core

uniform sampler2D picture;
in vec2 position;
out vec4 colour;

void main() { colour = texture(picture, position); }
