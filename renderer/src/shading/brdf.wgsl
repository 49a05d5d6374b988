// How a surface reflects: GGX with height-correlated Smith masking (Heitz 2014) over a Lambertian base, under
// optional sheen and clearcoat. Each layer gets only the light that the layers above it let through.

#import moodroom::eye::{PI, bilinear}
#import moodroom::interface::Surface
#import moodroom::scene::albedo_table

const TABLE_SIDE: f32 = 32.0;
// Keeps the highlight of a point of light from shrinking to nothing.
const SMOOTHEST: f32 = 0.05;
const VARNISH_REFLECTANCE: f32 = 0.04;

// All that does not depend on where the light comes from.
struct Lobes {
    surface: Surface,
    toward_eye: vec3f,
    // Each layer's share of the light that comes evenly from all around.
    diffuse: vec3f,
    glossy: vec3f,
    transmitted: vec3f,
    sheen: vec3f,
    varnish: f32,
    // Fresnel's ends, scaled up by what is lost to light that scatters more than once.
    head_on: vec3f,
    grazing: vec3f,
    below_varnish: f32,
}

// GGX's albedo is `head_on·x + grazing·y`; z is sheen's.
fn albedos(cosine: f32, roughness: f32) -> vec3f {
    let uv = (vec2(sqrt(saturate(cosine)), roughness) * (TABLE_SIDE - 1.0) + 0.5) / TABLE_SIDE;
    return textureSampleLevel(albedo_table, bilinear, uv, 0.0).xyz;
}

fn lobes_of(s: Surface, toward_eye: vec3f) -> Lobes {
    let cosine = abs(dot(s.normal, toward_eye));
    let table = albedos(cosine, s.roughness);
    // Turquin, "Practical multiple scattering compensation for microfacet models" (2019).
    let lost = 1.0 / (table.x + table.y) - 1.0;
    let boost = 1.0 + s.reflectance * lost;
    let metal_boost = 1.0 + s.base_color * lost;
    let coat = (s.reflectance * table.x + s.specular * table.y) * boost;

    var lobes: Lobes;
    lobes.surface = s;
    lobes.toward_eye = toward_eye;
    lobes.below_varnish = 1.0;
#ifdef CLEARCOAT
    let varnish = albedos(abs(dot(s.clearcoat_normal, toward_eye)), s.clearcoat_roughness);
    lobes.varnish = s.clearcoat * (VARNISH_REFLECTANCE * varnish.x + varnish.y);
    lobes.below_varnish -= lobes.varnish;
#endif
    var reaching = lobes.below_varnish;
#ifdef SHEEN
    let sheen = s.sheen_color * albedos(cosine, s.sheen_roughness).z;
    lobes.sheen = sheen * reaching;
    reaching *= 1.0 - max(sheen.r, max(sheen.g, sheen.b));
#endif
    lobes.head_on = mix(s.reflectance * boost, s.base_color * metal_boost, s.metallic) * reaching;
    lobes.grazing = mix(s.specular * boost, metal_boost, s.metallic) * reaching;
    lobes.glossy = lobes.head_on * table.x + lobes.grazing * table.y;
    lobes.diffuse = s.base_color * ((1.0 - s.metallic) * (1.0 - max(coat.r, max(coat.g, coat.b))) * reaching);
#ifdef TRANSMISSION
    lobes.transmitted = lobes.diffuse * s.transmission;
    lobes.diffuse -= lobes.transmitted;
#endif
    return lobes;
}

// Distribution times visibility times the light's cosine.
fn ggx(normal: vec3f, toward_eye: vec3f, toward_light: vec3f, halfway: vec3f, roughness: f32) -> f32 {
    let r = max(roughness, SMOOTHEST);
    let alpha_squared = r * r * r * r;
    let to_eye = abs(dot(normal, toward_eye)) + 1e-5;
    let to_light = saturate(dot(normal, toward_light));
    let to_half = saturate(dot(normal, halfway));
    let spread = (1.0 - to_half * to_half) + to_half * to_half * alpha_squared;
    let masking = to_light * sqrt(mix(to_eye * to_eye, 1.0, alpha_squared))
        + to_eye * sqrt(mix(to_light * to_light, 1.0, alpha_squared));
    return alpha_squared * to_light / (2.0 * PI * spread * spread * masking);
}

// Zero for opposite directions, where `normalize` would give NaN.
fn halfway_between(a: vec3f, b: vec3f) -> vec3f {
    let sum = a + b;
    return sum * inverseSqrt(max(dot(sum, sum), 1e-12));
}

// The radiance that the glossy layers return for one lux, measured facing the light.
fn highlights(lobes: Lobes, toward_light: vec3f) -> vec3f {
    let s = lobes.surface;
    let halfway = halfway_between(lobes.toward_eye, toward_light);
    let slant = 1.0 - saturate(dot(lobes.toward_eye, halfway));
    let schlick = slant * slant * slant * slant * slant;
    let fresnel = mix(lobes.head_on, lobes.grazing, schlick);
    var light = fresnel * ggx(s.normal, lobes.toward_eye, toward_light, halfway, s.roughness);
#ifdef SHEEN
    // Estevez and Kulla's distribution (2017), with Neubelt and Pettineo's visibility (2013).
    let sharpness = 1.0 / max(s.sheen_roughness * s.sheen_roughness, 0.01);
    let cosines = saturate(s.normal * mat3x3(lobes.toward_eye, toward_light, halfway));
    let fibres = (2.0 + sharpness) * pow(max(1.0 - cosines.z * cosines.z, 1e-6), sharpness / 2.0) / (2.0 * PI);
    let visibility = 0.25 / max(cosines.x + cosines.y - cosines.x * cosines.y, 1e-4);
    light += s.sheen_color * (fibres * visibility * cosines.y * lobes.below_varnish);
#endif
#ifdef CLEARCOAT
    light += s.clearcoat * mix(VARNISH_REFLECTANCE, 1.0, schlick)
        * ggx(s.clearcoat_normal, lobes.toward_eye, toward_light, halfway, s.clearcoat_roughness);
#endif
    return light;
}

// The radiance that all layers return for one lux, measured facing the light.
fn reflected(lobes: Lobes, toward_light: vec3f, diffuse_share: f32) -> vec3f {
    let s = lobes.surface;
    var light = highlights(lobes, toward_light);
    light += lobes.diffuse * (saturate(dot(s.normal, toward_light)) * diffuse_share / PI);
#ifdef TRANSMISSION
    // A light behind a thin sheet shows through it as its mirror image would reflect in it.
    let mirrored = reflect(toward_light, s.normal);
    let halfway = halfway_between(lobes.toward_eye, mirrored);
    light += lobes.transmitted * ggx(s.normal, lobes.toward_eye, mirrored, halfway, s.roughness);
#endif
    return light;
}
