#version 450
#include "resolve.glsl"
