// Reads a frame of RGBA. A row is four pixels of a block: one column of the matrix for each channel.

@group(0) @binding(2) var frame: texture_2d<f32>;

fn read_row(block: i32, y: i32) -> mat4x4f {
    let last = vec2i(textureDimensions(frame)) - 1;
    let xs = min(4 * block + vec4i(0, 1, 2, 3), vec4i(last.x));
    let row = clamp(y, 0, last.y);
    return transpose(mat4x4f(
        textureLoad(frame, vec2i(xs.x, row), 0),
        textureLoad(frame, vec2i(xs.y, row), 0),
        textureLoad(frame, vec2i(xs.z, row), 0),
        textureLoad(frame, vec2i(xs.w, row), 0),
    ));
}

fn read_luma(block: i32, y: i32) -> vec4f {
    return read_row(block, y) * vec4f(TO_YCC[0], 0.0);
}

// The mean colours of a block's left and right halves.
fn read_halves(block: vec2i) -> mat2x3f {
    let pixels = transpose(read_row(block.x, 2 * block.y) + read_row(block.x, 2 * block.y + 1));
    return mat2x3f(pixels[0].rgb + pixels[1].rgb, pixels[2].rgb + pixels[3].rgb) * 0.25;
}
