// The manual controls that reshape the matte. Colours here are linear, as the textures are sRGB.

@group(0) @binding(2) var keyed: texture_2d<f32>;

fn pixel(at: vec2i) -> vec4f {
    return textureLoad(keyed, clamp(at, vec2i(), vec2i(textureDimensions(keyed)) - 1), 0);
}

// The least alpha along a line, or the greatest. The line's ends count in part, so that any width is smooth.
fn shrink(at: vec2i, along: vec2i) -> vec4f {
    let radius = abs(given.shrink);
    let own = pixel(at);
    var best = own;
    for (var offset = -i32(ceil(radius)); offset <= i32(ceil(radius)); offset++) {
        let other = mix(own, pixel(at + offset * along), saturate(radius + 1.0 - abs(f32(offset))));
        best = select(best, other, (other.a - best.a) * given.shrink < 0.0);
    }
    return vec4f(mix(best.rgb, own.rgb, saturate(own.a / max(best.a, 1e-3))), best.a);
}

// A tent blur of alpha. A pixel that gains alpha gains the colour that came with it.
fn feather(at: vec2i, along: vec2i) -> vec4f {
    let radius = given.mask_feathering;
    let own = pixel(at);
    var sum = vec4f(own.rgb, 1.0) * 1e-6;
    var total = 0.0;
    for (var offset = -i32(ceil(radius)); offset <= i32(ceil(radius)); offset++) {
        let other = pixel(at + offset * along);
        let weight = radius + 1.0 - abs(f32(offset));
        sum += vec4f(other.rgb, 1.0) * other.a * weight;
        total += weight;
    }
    let alpha = sum.a / total;
    return vec4f(mix(sum.rgb / sum.a, own.rgb, saturate(own.a / alpha)), alpha);
}

@fragment
fn shrink_across(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return shrink(vec2i(at.xy), vec2i(1, 0));
}

@fragment
fn shrink_down(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return shrink(vec2i(at.xy), vec2i(0, 1));
}

@fragment
fn feather_across(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return feather(vec2i(at.xy), vec2i(1, 0));
}

// As the last pass, it also sharpens, and shows the matte.
@fragment
fn feather_down(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let feathered = feather(vec2i(at.xy), vec2i(0, 1));
    let alpha = saturate(0.5 + (feathered.a - 0.5) / max(1.0 - given.sharpening, 1e-3));
    // The grey whose sRGB value is alpha.
    let grey = select(pow((alpha + 0.055) / 1.055, 2.4), alpha / 12.92, alpha <= 0.04045);
    return mix(vec4f(feathered.rgb, alpha), vec4f(vec3f(grey), 1.0), given.show_matte);
}
