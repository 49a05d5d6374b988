// The window's top left and bottom right corners, as UVs in the eye's texture.
@group(0) @binding(0) var<uniform> corners: vec4f;
@group(0) @binding(1) var eye: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

struct Varying {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the window.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varying {
    let in_window = 2.0 * vec2f(vec2u(index & 1u, index >> 1u));
    return Varying(vec4f(in_window * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), mix(corners.xy, corners.zw, in_window));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    return vec4f(textureSample(eye, bilinear, in.uv).rgb, 1.0);
}
