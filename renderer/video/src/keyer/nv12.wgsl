// Reads a frame of NV12, as `rgba.wgsl` does one of RGBA.

// A texel is four pixels' luma.
@group(0) @binding(2) var luma: texture_2d<f32>;
// A texel is a block's two pairs of Cb and Cr. They lie on its even columns, between its rows.
@group(0) @binding(3) var chroma: texture_2d<f32>;

fn read_row(block: i32, y: i32) -> mat4x4f {
    let at = vec2f(f32(block) + 0.5, (f32(y) + 0.5) / 2.0);
    let own = tap(chroma, at);
    let is_last = block + 1 == i32(textureDimensions(chroma).x);
    let next = select(tap(chroma, at + vec2f(1.0, 0.0)).xy, own.zw, is_last);
    let between = (own + vec4f(own.zw, next)) / 2.0;
    let cb = vec4f(own.x, between.x, own.z, between.z);
    let cr = vec4f(own.y, between.y, own.w, between.w);
    let rgb = mat4x4f(stored_luma(block, y), cb, cr, vec4f(1.0)) * given.rgb_from_stored;
    return mat4x4f(saturate(rgb[0]), saturate(rgb[1]), saturate(rgb[2]), vec4f(1.0));
}

fn stored_luma(block: i32, y: i32) -> vec4f {
    return textureLoad(luma, vec2i(block, clamp(y, 0, i32(textureDimensions(luma).y) - 1)), 0);
}

// Only its differences mean anything.
fn read_luma(block: i32, y: i32) -> vec4f {
    return stored_luma(block, y) * given.rgb_from_stored[0].x;
}

fn read_halves(wanted: vec2i) -> mat2x3f {
    let block = min(wanted, vec2i(textureDimensions(chroma)) - 1);
    let lumas = (stored_luma(block.x, 2 * block.y) + stored_luma(block.x, 2 * block.y + 1)) / 4.0;
    let pairs = textureLoad(chroma, block, 0);
    return mat2x3f(
        saturate(vec4f(lumas.x + lumas.y, pairs.xy, 1.0) * given.rgb_from_stored),
        saturate(vec4f(lumas.z + lumas.w, pairs.zw, 1.0) * given.rgb_from_stored),
    );
}
