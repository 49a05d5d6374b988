// What the geometry pass left, for the passes that read it.

@group(1) @binding(0) var gbuffer: texture_2d<u32>;
@group(1) @binding(1) var depths: texture_depth_2d;
// One more picture, whose meaning depends on the pass.
@group(1) @binding(2) var picture: texture_2d<f32>;
