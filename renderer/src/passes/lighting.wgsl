#import moodroom::brdf::lobes_of
#import moodroom::deferred::{depths, gbuffer, picture}
#import moodroom::eye::{relative_from_pixel, storable, surface_alpha, toward_viewer}
#import moodroom::gbuffer::{HOLDS_BAKED_LIGHT, unpack_gbuffer}
#import moodroom::lighting::{shade, through_fog}
#ifdef OPEN_AIR
#import moodroom::eye::luminance
#import moodroom::lighting::surroundings
#import moodroom::open_air::{is_weathering, weathered}
#endif

@fragment
fn light_surfaces(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    var stored = unpack_gbuffer(textureLoad(gbuffer, texel, 0));
#ifdef OCCLUSION
    stored.surface.occlusion = min(stored.surface.occlusion, textureLoad(picture, texel, 0).r);
#endif
    let relative = relative_from_pixel(pixel.xy, textureLoad(depths, texel, 0));
#ifdef OPEN_AIR
    if is_weathering(relative) {
        let open_sky = max(luminance(surroundings(0u, vec3(0.0, 1.0, 0.0), 1.0)), 1e-9);
        let openness = select(1.0, luminance(stored.light) / open_sky, stored.holds == HOLDS_BAKED_LIGHT);
        stored.surface = weathered(stored.surface, relative, stored.mesh_normal, openness);
    }
#endif
    let lobes = lobes_of(stored.surface, toward_viewer(relative));
    let emitted = select(stored.light, vec3(0.0), stored.holds == HOLDS_BAKED_LIGHT);
    let light = shade(lobes, relative, stored.mesh_normal, pixel.xy, vec4(stored.light, f32(stored.holds)));
    return vec4(storable(through_fog(light + emitted, relative)), surface_alpha(stored.surface.base_color));
}
