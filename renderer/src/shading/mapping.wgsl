// How a texture is laid on a surface. `mapping` is always a constant, so only one branch is compiled.

#import moodroom::eye::eye
#import moodroom::interface::Point

const SECOND_UV: u32 = 1u;
const WORLD: u32 = 2u;
const SCREEN: u32 = 3u;

// The rows of a texture's transform.
struct Placement {
    u: vec4f,
    v: vec4f,
}

struct Tangents {
    // The mesh's own, in world space, with the bitangent's sign.
    own: vec4f,
    // How position changes from one pixel to the next.
    along_x: vec3f,
    along_y: vec3f,
    // -1 on a back face.
    side: f32,
}

fn place(placement: Placement, uv: vec2f) -> vec2f {
    return vec2(dot(placement.u.xyz, vec3(uv, 1.0)), dot(placement.v.xyz, vec3(uv, 1.0)));
}

fn flat_uv(placement: Placement, mapping: u32, point: Point) -> vec2f {
    let own = select(point.uv, point.second_uv, mapping == SECOND_UV);
    return place(placement, select(own, point.screen_uv, mapping == SCREEN));
}

fn fetch(map: texture_2d<f32>, filtering: sampler, uv: vec2f) -> vec4f {
    var bias = 0.0;
#ifdef MIP_BIAS
    bias = eye.mip_bias;
#endif
#ifdef ISOTROPIC
    // Without anisotropic filtering a pixel's longer side picks the mip, which blurs floors. Go halfway to its shorter.
    let sides = vec2(dot(dpdx(uv), dpdx(uv)), dot(dpdy(uv), dpdy(uv))) + 1e-20;
    bias -= min(abs(log2(sides.x / sides.y)) / 4.0, 1.5);
#endif
    return textureSampleBias(map, filtering, uv, bias);
}

// The texture as projected along x, y and z: upright on walls, and mirrored from no side.
fn projections(map: texture_2d<f32>, filtering: sampler, placement: Placement, point: Point) -> mat3x4f {
    let p = point.position;
    let side = sign(point.normal);
    return mat3x4(
        fetch(map, filtering, place(placement, vec2(-p.z * side.x, -p.y))),
        fetch(map, filtering, place(placement, vec2(p.x * side.y, p.z))),
        fetch(map, filtering, place(placement, vec2(p.x * side.z, -p.y))),
    );
}

fn projection_weights(normal: vec3f) -> vec3f {
    let squared = normal * normal;
    return squared * squared / dot(squared, squared);
}

fn read_map(map: texture_2d<f32>, filtering: sampler, placement: Placement, mapping: u32, point: Point) -> vec4f {
    if mapping == WORLD {
        return projections(map, filtering, placement, point) * projection_weights(point.normal);
    }
    return fetch(map, filtering, flat_uv(placement, mapping, point));
}

fn read_normal_map(
    map: texture_2d<f32>, filtering: sampler, placement: Placement, mapping: u32, point: Point,
    tangents: Tangents, scale: f32,
) -> vec3f {
    let n = point.normal;
    if mapping == WORLD {
        let texels = projections(map, filtering, placement, point);
        let weights = projection_weights(n) * scale;
        let side = sign(n);
        let x = (texels[0].xy * 2.0 - 1.0) * weights.x;
        let y = (texels[1].xy * 2.0 - 1.0) * weights.y;
        let z = (texels[2].xy * 2.0 - 1.0) * weights.z;
        return normalize(n + vec3(y.x * side.y + z.x * side.z, x.y + z.y, -x.x * side.x - y.y));
    }
    let uv = flat_uv(placement, mapping, point);
    let texel = fetch(map, filtering, uv).xy * 2.0 - 1.0;
#ifdef TANGENTS
    let right = normalize(tangents.own.xyz) * tangents.side;
    let up = cross(n, right) * tangents.own.w * tangents.side;
#else
    // Where u rises and v falls, from how the UVs change across the pixel.
    let du = vec2(dpdx(uv.x), dpdy(uv.x));
    let dv = vec2(dpdx(uv.y), dpdy(uv.y));
    let turn = sign(du.x * dv.y - du.y * dv.x) * tangents.side;
    let right = along_surface(tangents.along_x * dv.y - tangents.along_y * dv.x, n) * turn;
    let up = along_surface(tangents.along_x * du.y - tangents.along_y * du.x, n) * turn;
#endif
    return normalize((right * texel.x + up * texel.y) * scale + n * sqrt(max(1.0 - dot(texel, texel), 1e-6)));
}

fn along_surface(direction: vec3f, normal: vec3f) -> vec3f {
    let flattened = direction - normal * dot(direction, normal);
    return flattened * inverseSqrt(max(dot(flattened, flattened), 1e-36));
}
