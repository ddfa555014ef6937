// From mesh.vert to the fragment shaders. Define VARYING as `in` or `out` first.

layout(location = 0) VARYING vec3 position;
layout(location = 1) VARYING vec3 normal;
layout(location = 2) VARYING vec4 color;
layout(location = 3) VARYING vec4 tangent;
layout(location = 4) VARYING vec2 base_color_uv;
layout(location = 5) VARYING vec2 metallic_roughness_uv;
layout(location = 6) VARYING vec2 normal_uv;
layout(location = 7) VARYING vec2 occlusion_uv;
layout(location = 8) VARYING vec2 emissive_uv;
layout(location = 9) flat VARYING uint instance_index;
