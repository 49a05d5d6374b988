// Reads this eye's part of a view's targets. With multiview each has a layer for each eye.

#ifdef MULTIVIEW
#import moodroom::eye::eye_index

fn color_at(film: texture_2d_array<f32>, texel: vec2i) -> vec4f {
    return textureLoad(film, texel, eye_index, 0);
}

fn words_at(film: texture_2d_array<u32>, texel: vec2i) -> vec4u {
    return textureLoad(film, texel, eye_index, 0);
}

fn depth_at(film: texture_depth_2d_array, texel: vec2i) -> f32 {
    return textureLoad(film, texel, eye_index, 0);
}

fn color_around(film: texture_2d_array<f32>, filtering: sampler, uv: vec2f, mip: f32) -> vec4f {
    return textureSampleLevel(film, filtering, uv, eye_index, mip);
}

#else

fn color_at(film: texture_2d<f32>, texel: vec2i) -> vec4f {
    return textureLoad(film, texel, 0);
}

fn words_at(film: texture_2d<u32>, texel: vec2i) -> vec4u {
    return textureLoad(film, texel, 0);
}

fn depth_at(film: texture_depth_2d, texel: vec2i) -> f32 {
    return textureLoad(film, texel, 0);
}

fn color_around(film: texture_2d<f32>, filtering: sampler, uv: vec2f, mip: f32) -> vec4f {
    return textureSampleLevel(film, filtering, uv, mip);
}

#endif
