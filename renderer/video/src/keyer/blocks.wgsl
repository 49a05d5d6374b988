// Writes a block of 4 × 2 pixels, as two texels of four RGBA8 pixels each.

struct Block {
    @location(0) upper: vec4u,
    @location(1) lower: vec4u,
}

fn bytes(values: vec4f) -> vec4u {
    return vec4u(vec4i(saturate(values) * 255.0 + 0.5));
}

// Applies the controls that any footage takes, keyed or not.
fn write_row(block: i32, y: i32, rgb: mat3x4f, alpha: vec4f) -> vec4u {
    let xs = f32(4 * block) + vec4f(0.5, 1.5, 2.5, 3.5);
    let inside = step(vec4f(given.kept.x), xs) * step(xs, vec4f(given.kept.z))
        * step(given.kept.y, f32(y) + 0.5) * step(f32(y) + 0.5, given.kept.w);
    return bytes(rgb[0] * given.tint.r) | bytes(rgb[1] * given.tint.g) << vec4u(8u)
        | bytes(rgb[2] * given.tint.b) << vec4u(16u) | bytes(alpha * inside) << vec4u(24u);
}

fn stretch(alpha: vec4f, clear: f32, solid: f32) -> vec4f {
    let least = mix(clear, solid - 0.002, given.cutoff);
    return saturate((alpha - least) * (1.0 / max((solid - least) * given.color_feathering, 0.001)));
}

fn whole_row(block: i32, y: i32) -> vec4u {
    let row = read_row(block, y);
    return write_row(block, y, mat3x4f(row[0], row[1], row[2]), stretch(row[3], 0.0, 1.0));
}

// For a frame with no backdrop to cut out.
@fragment
fn whole(@builtin(position) position: vec4f) -> Block {
    let block = vec2i(position.xy);
    return Block(whole_row(block.x, 2 * block.y), whole_row(block.x, 2 * block.y + 1));
}
