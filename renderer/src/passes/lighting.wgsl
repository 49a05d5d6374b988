#import moodroom::brdf::lobes_of
#import moodroom::deferred::{depths, gbuffer, picture}
#import moodroom::eye::{relative_from_pixel, storable, surface_alpha, toward_viewer}
#import moodroom::film::{color_at, depth_at, words_at}
#import moodroom::gbuffer::{HOLDS_BAKED_LIGHT, unpack_gbuffer}
#import moodroom::lighting::{shade, through_fog}
#import moodroom::screen::{Screen, enter}
#ifdef OPEN_AIR
#import moodroom::eye::luminance
#import moodroom::lighting::surroundings
#import moodroom::open_air::{is_weathering, weathered}
#endif

@fragment
fn light_surfaces(screen: Screen) -> @location(0) vec4f {
    let texel = enter(screen);
    let depth = depth_at(depths, texel);
#ifdef HIDDEN_AREA
    if depth >= 1.0 {
        discard;
    }
#endif
    var stored = unpack_gbuffer(words_at(gbuffer, texel));
#ifdef OCCLUSION
    stored.surface.occlusion = min(stored.surface.occlusion, color_at(picture, texel).r);
#endif
    let relative = relative_from_pixel(screen.pixel.xy, depth);
#ifdef OPEN_AIR
    if is_weathering(relative) {
        let open_sky = max(luminance(surroundings(0u, vec3(0.0, 1.0, 0.0), 1.0)), 1e-9);
        let openness = select(1.0, luminance(stored.light) / open_sky, stored.holds == HOLDS_BAKED_LIGHT);
        stored.surface = weathered(stored.surface, relative, stored.mesh_normal, openness);
    }
#endif
    let lobes = lobes_of(stored.surface, toward_viewer(relative));
    let emitted = select(stored.light, vec3(0.0), stored.holds == HOLDS_BAKED_LIGHT);
    let light = shade(lobes, relative, stored.mesh_normal, screen.pixel.xy, vec4(stored.light, f32(stored.holds)));
    return vec4(storable(through_fog(light + emitted, relative)), surface_alpha(stored.surface.base_color));
}
