#version 450
#define MULTISAMPLED
#include "resolve.glsl"
