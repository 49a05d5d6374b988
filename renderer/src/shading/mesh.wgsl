// A mesh's way from vertices to a point on its surface. Every pass that draws meshes starts here.

#import moodroom::eye::{SPACER, eye, toward_viewer}
#import moodroom::interface::{Point, Vertex}
#import moodroom::mapping::Tangents

// As a share of the picture's height; a point is never under two pixels wide.
const POINT_WIDTH: f32 = 0.004;

struct Attributes {
#ifdef MULTIVIEW
    @builtin(view_index) view: u32,
#endif
#ifdef POINTS
    @builtin(vertex_index) index: u32,
#endif
    @location(0) position: vec3f,
#ifdef NORMALS
    @location(1) normal: vec4f,
#endif
#ifdef TANGENTS
    @location(2) tangent: vec4f,
#endif
#ifdef UVS
    @location(3) uv: vec2f,
#endif
#ifdef SECOND_UVS
    @location(4) second_uv: vec2f,
#endif
#ifdef COLORS
    @location(5) color: vec4f,
#endif
#ifdef LIGHTMAP
    @location(6) lightmap_uv: vec2f,
    @location(11) lightmap_place: vec4f,
    @location(12) lightmap_layer: u32,
#endif
#ifdef PAINT
    @location(7) paint_uv: vec2f,
    @location(13) paint_table: u32,
#endif
    // The rows of `relative_from_object`.
    @location(8) row_x: vec4f,
    @location(9) row_y: vec4f,
    @location(10) row_z: vec4f,
}

struct Varyings {
    @builtin(position) pixel: vec4f,
#ifdef POSITIONS
    @location(0) relative: vec3f,
#endif
#ifdef NORMALS
    @location(1) normal: vec3f,
#endif
#ifdef TANGENTS
    @location(2) tangent: vec4f,
#endif
#ifdef UVS
    @location(3) uv: vec2f,
#endif
#ifdef SECOND_UVS
    @location(4) second_uv: vec2f,
#endif
#ifdef COLORS
    @location(5) color: vec4f,
#endif
#ifdef LIGHTMAP
    // The third is the atlas.
    @location(6) lightmap_uv: vec3f,
#endif
#ifdef PAINT
    @location(7) paint_uv: vec2f,
    @location(8) @interpolate(flat) paint_table: u32,
#endif
#ifdef TRANSMISSION
    @location(9) object_scale: f32,
#endif
}

fn vertex_from(given: Attributes) -> Vertex {
    var v: Vertex;
    v.position = given.position;
    v.color = vec4(1.0);
#ifdef NORMALS
    v.normal = given.normal.xyz;
#endif
#ifdef UVS
    v.uv = given.uv;
#endif
#ifdef COLORS
    v.color = given.color;
#endif
    v.world_from_object = transpose(mat3x4(given.row_x, given.row_y, given.row_z));
    v.world_from_object[3] += eye.position;
    v.eye_position = eye.position;
    v.time = eye.time;
    return v;
}

fn varyings_from(given: Attributes, v: Vertex) -> Varyings {
    let m = transpose(mat3x4(given.row_x, given.row_y, given.row_z));
    let relative = m * vec4(v.position, 1.0);
    // The cofactors keep normals square to the surface under any scale; the determinant's sign undoes a mirroring.
    let cofactors = mat3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let handedness = select(1.0, -1.0, dot(cofactors[0], m[0]) < 0.0);
    var out: Varyings;
    out.pixel = eye.clip_from_relative * vec4(relative, 1.0);
#ifdef POINTS
    let corner = vec2f(vec2(given.index, given.index >> 1u) & vec2(1u)) * 2.0 - 1.0;
    out.pixel += vec4(corner * max(POINT_WIDTH * eye.picture_size.y, 2.0) / eye.picture_size * out.pixel.w, 0.0, 0.0);
#endif
#ifdef SPACERS
    out.pixel = select(out.pixel, SPACER, all(abs(given.row_x) + abs(given.row_y) + abs(given.row_z) == vec4(0.0)));
#endif
#ifdef POSITIONS
    out.relative = relative;
#endif
#ifdef NORMALS
    let normal = cofactors * v.normal;
    out.normal = normal * (handedness * inverseSqrt(max(dot(normal, normal), 1e-36)));
#endif
#ifdef TANGENTS
    out.tangent = vec4(m * vec4(given.tangent.xyz, 0.0), given.tangent.w * handedness);
#endif
#ifdef UVS
    out.uv = v.uv;
#endif
#ifdef SECOND_UVS
    out.second_uv = given.second_uv;
#endif
#ifdef COLORS
    out.color = v.color;
#endif
#ifdef LIGHTMAP
    let in_atlas = given.lightmap_uv * given.lightmap_place.xy + given.lightmap_place.zw;
    out.lightmap_uv = vec3(in_atlas, f32(given.lightmap_layer));
#endif
#ifdef PAINT
    out.paint_uv = given.paint_uv;
    out.paint_table = given.paint_table;
#endif
#ifdef TRANSMISSION
    out.object_scale = (length(m[0]) + length(m[1]) + length(m[2])) / 3.0;
#endif
    return out;
}

struct Located {
    point: Point,
    tangents: Tangents,
    relative: vec3f,
}

fn locate(given: Varyings, front_facing: bool) -> Located {
    var at: Located;
    at.tangents.side = select(-1.0, 1.0, front_facing);
#ifdef POSITIONS
    at.relative = given.relative;
    at.tangents.along_x = dpdx(given.relative);
    at.tangents.along_y = dpdy(given.relative);
    at.point.position = given.relative + eye.position;
    at.point.toward_eye = toward_viewer(given.relative);
    let facet = cross(normalize(at.tangents.along_y), normalize(at.tangents.along_x));
    at.point.normal = normalize(facet) * select(-1.0, 1.0, dot(facet, at.point.toward_eye) >= 0.0);
#endif
#ifdef NORMALS
    at.point.normal = normalize(given.normal + vec3(0.0, 1e-12, 0.0)) * at.tangents.side;
#endif
#ifdef TANGENTS
    at.tangents.own = given.tangent;
#endif
#ifdef UVS
    at.point.uv = given.uv;
#endif
#ifdef SECOND_UVS
    at.point.second_uv = given.second_uv;
#endif
    at.point.color = vec4(1.0);
#ifdef COLORS
    at.point.color = given.color;
#endif
    at.point.screen_uv = given.pixel.xy / eye.picture_size;
    at.point.front_facing = front_facing;
    at.point.time = eye.time;
    return at;
}
