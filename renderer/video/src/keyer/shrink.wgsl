@group(0) @binding(2) var larger: texture_2d<f32>;

// To a quarter of the size each way, through a tent eight texels wide.
@fragment
fn shrink(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var index = 0; index < 16; index++) {
        let offset = vec2f(vec2i(index & 3, index >> 2u)) * 2.0 - 3.0;
        let weight = 4.0 - abs(offset);
        sum += tap(larger, 4.0 * at.xy + offset) * weight.x * weight.y;
    }
    return sum / 64.0;
}

// The next mip.
@fragment
fn halve(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureSampleLevel(larger, bilinear, at.xy / vec2f(max(textureDimensions(larger) / 2u, vec2u(1u))), 0.0);
}
