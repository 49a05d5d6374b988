// What the geometry pass left, for the passes that read it, and one more picture, whose meaning depends on the pass.

#ifdef MULTIVIEW
@group(1) @binding(0) var gbuffer: texture_2d_array<u32>;
@group(1) @binding(1) var depths: texture_depth_2d_array;
@group(1) @binding(2) var picture: texture_2d_array<f32>;
#else
@group(1) @binding(0) var gbuffer: texture_2d<u32>;
@group(1) @binding(1) var depths: texture_depth_2d;
@group(1) @binding(2) var picture: texture_2d<f32>;
#endif
