#version 450
#define MULTISAMPLED
#include "finish.glsl"
