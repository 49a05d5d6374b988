#import moodroom::eye::{PI, eye, relative_from_pixel, storable, toward_viewer}
#import moodroom::lighting::through_fog
#import moodroom::scene::lights
#import moodroom::screen::{Screen, enter}
#ifdef OPEN_AIR
#import moodroom::open_air::heavens
#endif

@group(1) @binding(0) var panorama: texture_2d<f32>;

// Metres of fog in front of the sky.
const FAR: f32 = 1e4;

fn panorama_texel(at: vec2i, size: vec2i) -> vec3f {
    return textureLoad(panorama, vec2((at.x + size.x) % size.x, clamp(at.y, 0, size.y - 1)), 0).rgb;
}

fn panorama_toward(toward: vec3f) -> vec3f {
    let size = vec2i(textureDimensions(panorama));
    let uv = vec2(atan2(toward.z, toward.x) / (2.0 * PI) + 0.5, acos(clamp(toward.y, -1.0, 1.0)) / PI);
    let at = uv * vec2f(size) - 0.5;
    // Filtered by hand, because it wraps around but not over the poles.
    let first = vec2i(floor(at));
    let upper = mix(panorama_texel(first, size), panorama_texel(first + vec2(1, 0), size), fract(at.x));
    let lower = mix(panorama_texel(first + vec2(0, 1), size), panorama_texel(first + vec2(1, 1), size), fract(at.x));
    return mix(upper, lower, fract(at.y)) * lights.panorama_scale;
}

@fragment
fn show_sky(screen: Screen) -> @location(0) vec4f {
    enter(screen);
    let toward = -toward_viewer(relative_from_pixel(screen.pixel.xy, 0.5));
#ifdef PANORAMA
    let light = panorama_toward(toward);
#else
    let light = lights.uniform_sky;
#endif
#ifdef OPEN_AIR
    // Fog hides what is in the sky, and is in the panorama already.
    let clear = exp(-eye.fog_density / max(lights.fog_falloff * toward.y, 1.0 / FAR));
    return vec4(storable(mix(light, heavens(light, toward), clear)), 1.0);
#else
    return vec4(storable(through_fog(light, toward * FAR)), 1.0);
#endif
}
