//! naga validates every shader under every switch, and checks each Rust struct against its WGSL twin.

use crate::{
    defs::Defs,
    lights::{EnvironmentUniform, LampUniform, LightsUniform, cascades::CascadesUniform},
    passes::post::PostUniform,
    shaders::{MESH, Maps, Shader, capabilities, compose, shader},
    stage::MaterialUniform,
    view::EyeUniform,
};
use moodroom_assets::Mapping;
use naga::valid::{ValidationFlags, Validator};

const SCREEN_SHADERS: [Shader; 9] = [
    shader!("passes/bloom.wgsl"),
    shader!("passes/depth.wgsl"),
    shader!("passes/exposure.wgsl"),
    shader!("passes/finish.wgsl"),
    shader!("passes/hidden.wgsl"),
    shader!("passes/lighting.wgsl"),
    shader!("passes/occlusion.wgsl"),
    shader!("passes/sky.wgsl"),
    shader!("passes/temporal.wgsl"),
];
const PASSES: [Defs; 7] = [
    Defs::SHADOW,
    Defs::GEOMETRY,
    Defs::FORWARD,
    Defs::SHOW_ALBEDO,
    Defs::SHOW_BAKED,
    Defs::SHOW_NORMAL,
    Defs::SHOW_DEPTH,
];

/// Every switch that may be combined freely.
fn features() -> Defs {
    Defs::all() - Defs::from_iter(PASSES) - Defs::CUSTOM_VERTEX - Defs::CUSTOM_SURFACE
}

fn valid(shader: Shader, defs: Defs, maps: &Maps) -> naga::Module {
    let module =
        compose(shader, defs, maps, None).unwrap_or_else(|error| panic!("{} with {defs:?}:\n{error}", shader.path));
    if let Err(error) = Validator::new(ValidationFlags::all(), capabilities()).validate(&module) {
        panic!("{} with {defs:?}:\n{error:?}", shader.path);
    }
    module
}

#[test]
fn every_shader_is_valid_with_no_switches_all_of_them_and_mixtures() {
    let mut random = fastrand::Rng::with_seed(7);
    let mixtures = [0; 4].map(|_| features() & Defs::from_bits_truncate(random.u64(..)));
    for defs in [Defs::empty(), features(), features() - Defs::UNLIT - Defs::LIGHTMAP - Defs::TANGENTS]
        .into_iter()
        .chain(mixtures)
    {
        SCREEN_SHADERS.into_iter().for_each(|shader| drop(valid(shader, defs, &Maps::default())));
        let mappings = [Mapping::Uv, Mapping::SecondUv, Mapping::World, Mapping::Screen];
        let maps = Maps::default().map(|_| random.choice(mappings).filter(|_| !defs.is_empty()));
        PASSES.into_iter().for_each(|pass| drop(valid(MESH, defs | pass, &maps)));
    }
}

/// Each member's name and offset, without padding, and the struct's size.
fn wgsl_layout(module: &naga::Module, name: &str) -> (Vec<(String, usize)>, usize) {
    let is_it =
        |ty: &&naga::Type| ty.name.as_ref().is_some_and(|mangled| mangled.split("X_naga_oil").next() == Some(name));
    let Some(naga::TypeInner::Struct { members, span }) =
        module.types.iter().map(|(_, ty)| ty).find(is_it).map(|ty| &ty.inner)
    else {
        panic!("the shader has no struct {name}");
    };
    let named = members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize));
    (named.filter(|(name, _)| name != "padding").collect(), *span as usize)
}

macro_rules! assert_twins {
    ($module:expr, $wgsl:literal, $rust:ty, $size:expr, $($field:ident)*) => {
        let fields = vec![$((stringify!($field).to_owned(), std::mem::offset_of!($rust, $field))),*];
        assert_eq!(wgsl_layout($module, $wgsl), (fields, $size));
    };
}

#[test]
fn rust_structs_have_their_wgsl_layouts() {
    let mesh = &valid(MESH, (features() - Defs::UNLIT) | Defs::FORWARD, &Maps::default());
    let finish = &valid(shader!("passes/finish.wgsl"), features(), &Maps::default());
    assert_eq!(size_of::<EyeUniform>(), 256);
    assert_twins!(mesh, "Eye", EyeUniform, size_of::<EyeUniform>(), clip_from_relative relative_from_clip
        viewer position time forward pre_exposure picture_size noise_shift mip_bias place fog_density);
    assert_twins!(mesh, "Material", MaterialUniform, size_of::<MaterialUniform>(), base_color emissive metallic reflectance
        roughness sheen_color sheen_roughness absorption ior alpha_cutoff normal_scale occlusion_strength specular clearcoat
        clearcoat_roughness clearcoat_normal_scale transmission thickness placements);
    assert_twins!(mesh, "Lights", LightsUniform, size_of::<LightsUniform>(), toward_sun lightmap_scale sun_illuminance
        panorama_scale uniform_sky roughest_mip fog_color grid_scale fog_falloff grid_offset environment_count
        slicing lamp_words sun_diffuse_share open_air cascades environments);
    assert_twins!(mesh, "OpenAir", crate::OpenAir, size_of::<crate::OpenAir>(), toward_sun cloud_cover sun stars toward_moon
        moon cloud_light snow cloud_shade wet cloud_drift cloud_opacity dusk);
    assert_twins!(mesh, "Cascades", CascadesUniform, size_of::<CascadesUniform>(), axis_u depth_scale axis_v depth_offset
        uv_scales u_offsets v_offsets reaches focus resolution);
    assert_twins!(mesh, "Environment", EnvironmentUniform, size_of::<EnvironmentUniform>(), box_min scale box_max
        sharpest_mip centre fade);
    assert_twins!(mesh, "Lamp", LampUniform, size_of::<LampUniform>(), position inverse_range_squared intensity kind
        direction shadow_layer axis_u shadow_slope shape shadow_near diffuse_share);
    assert_twins!(finish, "Post", PostUniform, size_of::<PostUniform>(), previous_clip_from_clip white_balance slope
        saturation offset vignette power dither history_size bloom_threshold bloom_intensity freshness);
}
