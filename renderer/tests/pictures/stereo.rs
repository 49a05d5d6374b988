//! Two eyes: by multiview where the driver has it, and in turn on the device with no features.

mod targets;

use crate::*;
use moodroom_renderer::{
    Fog, OpenAir, StereoTarget,
    assets::{Aabb, Alpha, CustomShader, Light, LightKind, SkyMap, Sun},
    glam::{Affine3A, Quat, vec2, vec3},
};
use wgpu::TextureFormat::{self, Rgba8UnormSrgb};

/// A row of it is 256 bytes or a multiple, in any format of four bytes or more.
const SIZE: [u32; 2] = [64, 48];

static MULTIVIEW: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

/// One eye's pixels, by rows, in the target's own encoding from 0 to 1.
type Eye = Vec<Vec4>;

struct Rig {
    gpu: &'static Gpu,
    renderer: Renderer,
    view: View,
}

impl Rig {
    fn new(gpu: &'static Gpu, scene: &Scene, settings: Settings) -> Self {
        let quality = Quality { sun_shadow_size: 256, anisotropy: 1, ..Quality::MOBILE };
        Self { gpu, renderer: Renderer::with_quality(gpu, scene, quality).unwrap(), view: View::new(gpu, settings) }
    }

    fn on_both_devices(scene: &Scene, settings: Settings) -> [Self; 2] {
        [&*MULTIVIEW, &*GPU].map(|gpu| Self::new(gpu, scene, settings))
    }

    fn submit(&mut self, record: impl FnOnce(&mut Renderer, &mut wgpu::CommandEncoder, &mut View)) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        record(&mut self.renderer, &mut encoder, &mut self.view);
        self.gpu.queue.submit([encoder.finish()]);
        assert_eq!(self.renderer.problems(), []);
    }

    fn draw(&mut self, cameras: &[Camera; 2], target: StereoTarget) -> [Eye; 2] {
        self.submit(|renderer, encoder, view| renderer.draw_layers(encoder, view, cameras, &target).unwrap());
        [0, 1].map(|layer| self.read(target.color, layer))
    }

    fn stereo(&mut self, cameras: &[Camera; 2]) -> [Eye; 2] {
        self.draw(cameras, StereoTarget::new(&self.layers(Rgba8UnormSrgb)))
    }

    fn mono(&mut self, camera: &Camera) -> Eye {
        let target = self.gpu.target("eye", SIZE, Rgba8UnormSrgb);
        self.submit(|renderer, encoder, view| renderer.draw(encoder, view, camera, &target).unwrap());
        self.read(target.texture(), 0)
    }

    fn layers(&self, format: TextureFormat) -> wgpu::Texture {
        self.gpu.stereo_target("eyes", SIZE, format)
    }

    fn read(&self, texture: &wgpu::Texture, layer: u32) -> Eye {
        let decode: fn(&[u8]) -> Vec4 = match texture.format() {
            TextureFormat::Rgba16Float => {
                |bytes| bytemuck::pod_read_unaligned::<[half::f16; 4]>(bytes).map(f32::from).into()
            }
            TextureFormat::Depth32Float => |bytes| Vec4::splat(bytemuck::pod_read_unaligned(bytes)),
            TextureFormat::Depth16Unorm => {
                |bytes| Vec4::splat(f32::from(bytemuck::pod_read_unaligned::<u16>(bytes)) / 65535.0)
            }
            _ => |bytes| Vec4::from([0, 1, 2, 3].map(|at| f32::from(bytes[at]))) / 255.0,
        };
        let pixel = texture.format().block_copy_size(None).unwrap() as usize;
        bytes_of_layer(self.gpu, texture, layer).chunks(pixel).map(decode).collect()
    }
}

/// Far apart, one higher, turned outward and with unlike lenses, so that an eye that gets the other's numbers shows it.
fn odd_eyes(head: Vec3) -> [Camera; 2] {
    let lenses = [(vec2(-0.9, -0.6), vec2(0.5, 0.45)), (vec2(-0.4, -0.7), vec2(1.0, 0.35))];
    [(0, -1.0), (1, 1.0)].map(|(eye, side)| Camera {
        world_from_view: Affine3A::from_rotation_translation(
            Quat::from_rotation_y(-0.17 * side),
            head + vec3(0.4, 0.15, 0.0) * side,
        ),
        projection: Projection::Frustum { min: lenses[eye].0, max: lenses[eye].1, near: 0.1 },
    })
}

const HEAD: Vec3 = vec3(0.0, 0.9, 2.2);

/// Something for every pass, and a ball and a lamp that only the right of the [`odd_eyes`] sees.
fn everything() -> Scene {
    const BY_THE_EYE: &str = "
        fn vertex(given: Vertex) -> Vertex { var v = given; v.position.y *= 1.5; return v; }
        fn surface(point: Point, standard: Surface) -> Surface {
            var s = standard;
            s.base_color = abs(point.toward_eye) * vec3(3.0, point.screen_uv);
            return s;
        }";
    let mut scene = Scene::new();
    scene.set_sky(SkyMap::from_fn([32, 16], |toward| 0.3 + 0.25 * (toward * 4.0).map(f32::sin)).into());
    scene.set_sun(Sun::new(vec3(1.0, 1.5, 0.3), 1.0));
    add(
        &mut scene,
        Mesh::plane(Vec2::splat(10.0)),
        Material { roughness: 0.4, ..Material::matte(Vec3::splat(0.6)) },
        Vec3::ZERO,
    );
    let materials = [
        Material { metallic: 1.0, roughness: 0.2, ..Material::matte(Vec3::ONE) },
        Material { clearcoat: 1.0, ..Material::matte(Vec3::X) },
        Material { unlit: true, ..Material::matte(Vec3::Y) },
        Material { transmission: 1.0, thickness: 0.3, roughness: 0.3, ..Material::matte(Vec3::ONE) },
        Material { alpha: Alpha::Blend, base_color: Vec4::new(0.1, 0.2, 1.0, 0.5), ..lambertian() },
        Material { shader: Some(CustomShader::Code(BY_THE_EYE.into())), ..lambertian() },
        glowing(Vec3::splat(8.0)),
    ];
    for (material, x) in materials.into_iter().zip([-1.5, -0.9, -0.3, 0.3, 0.9, 1.5, 2.3]) {
        add(&mut scene, Mesh::sphere(0.28, 16, 8), material, vec3(x, 0.3, 0.0));
    }
    for x in [-1.6, -0.5, 0.6, 2.6] {
        let lamp = Light { range: 0.8, casts_shadow: false, ..Light::new(LightKind::Point, 0.3) };
        scene.add(Object::light(lamp).at(vec3(x, 0.3, 0.5)));
    }
    scene
}

fn every_pass(anti_aliasing: AntiAliasing) -> Settings {
    Settings {
        anti_aliasing,
        fog: Some(Fog { color: Vec3::splat(0.5), density: 0.5, falloff: 1.5 }),
        bloom: Bloom { threshold: 0.0, intensity: 0.2, scatter: 0.65 },
        exposure: Exposure::Manual(1.0),
        dither: false,
        ..Settings::default()
    }
}

/// Rounding may move an edge across a few pixels' centres.
#[track_caller]
fn assert_alike(seen: &[Vec4], expected: &[Vec4], what: impl std::fmt::Debug) {
    assert_eq!(seen.len(), expected.len());
    let differing = seen.iter().zip(expected).filter(|(a, b)| !a.abs_diff_eq(**b, 2.5 / 255.0)).count();
    assert!(differing <= seen.len() / 200, "{differing} pixels differ: {what:?}");
}

#[test]
fn a_ball_lies_in_each_eye_where_its_distance_and_the_lens_put_it() {
    const SPACING: f32 = 0.064;
    let lenses = [(-0.3, 0.2), (-0.15, 0.35)];
    let cameras = [0, 1].map(|eye| Camera {
        world_from_view: Affine3A::from_translation(Vec3::X * SPACING * (eye as f32 - 0.5)),
        projection: Projection::Frustum { min: vec2(lenses[eye].0, -0.1), max: vec2(lenses[eye].1, 0.275), near: 0.05 },
    });
    let mut scene = under_sky(0.0);
    let distances = [0.5, 1.5, 20.0];
    for (color, distance) in Vec3::AXES.into_iter().zip(distances) {
        let at = vec3(0.0, color.dot(vec3(-0.04, 0.08, 0.2)), -1.0) * distance;
        add(&mut scene, Mesh::sphere(0.045 * distance, 32, 16), glowing(color), at);
    }
    for mut rig in Rig::on_both_devices(&scene, plain()) {
        for ((eye, (left, right)), camera) in rig.stereo(&cameras).iter().zip(lenses).zip(cameras) {
            for (channel, distance) in distances.into_iter().enumerate() {
                let columns: Vec<_> = (0..)
                    .zip(eye)
                    .filter(|(_, pixel)| pixel[channel] > 0.5)
                    .map(|(at, _)| (at % SIZE[0]) as f32 + 0.5)
                    .collect();
                let seen = columns.iter().sum::<f32>() / columns.len() as f32;
                let expected = (-camera.eye().x / distance - left) / (right - left) * SIZE[0] as f32;
                assert!((seen - expected).abs() < 0.2, "at {distance} m: column {seen}, and not {expected}");
            }
        }
    }
}

#[test]
fn each_eye_is_what_one_camera_sees_in_every_pass_with_multiview_and_without() {
    let (mut scene, cameras) = (everything(), odd_eyes(HEAD));
    let room = Aabb::around([vec3(-3.0, -0.1, 1.0), vec3(0.2, 2.0, 3.0)]);
    let probe = renderer(&under_sky(0.2)).capture_probe(room.centre(), room).unwrap();
    scene.set_reflection_probes(vec![probe]);
    let cloudy = OpenAir {
        cloud_cover: 0.5,
        cloud_opacity: 1.0,
        cloud_light: Vec3::ONE,
        toward_sun: Vec3::Y,
        ..OpenAir::default()
    };
    let settings = |anti_aliasing| Settings { open_air: Some(cloudy), ..every_pass(anti_aliasing) };
    let mut rigs = Rig::on_both_devices(&scene, plain());
    for anti_aliasing in [AntiAliasing::None, AntiAliasing::Fast, AntiAliasing::Temporal] {
        // The head moves, so that each eye's history must follow its own camera.
        let walk = [odd_eyes(HEAD + Vec3::X * 0.1), odd_eyes(HEAD + Vec3::Z * 0.1), cameras];
        let alone = [0, 1].map(|eye| {
            rigs[1].view = View::new(&GPU, settings(anti_aliasing));
            walk.map(|cameras| rigs[1].mono(&cameras[eye]))
        });
        for rig in &mut rigs {
            rig.view = View::new(rig.gpu, settings(anti_aliasing));
            let [.., together] = walk.map(|cameras| rig.stereo(&cameras));
            for eye in 0..2 {
                assert_alike(&together[eye], &alone[eye][2], (anti_aliasing, eye, rig.gpu.has_multiview()));
            }
        }
    }
}

#[test]
fn multiview_draws_no_more_than_one_eye_does_and_shadows_are_drawn_once() {
    let mut scene = shadows::sunlit_floor();
    shadows::add_roof(&mut scene, lambertian());
    let cameras = [-0.03, 0.03].map(|x| Camera::looking_at(vec3(x, 4.0, 3.0), Vec3::X * x));
    let mut alone = Rig::new(&GPU, &scene, plain());
    alone.mono(&cameras[0]);
    let one = alone.view.statistics();
    for mut rig in Rig::on_both_devices(&scene, plain()) {
        rig.stereo(&cameras);
        let again = if rig.gpu.has_multiview() { 0 } else { 2 };
        assert_eq!(
            (rig.view.statistics().draws, rig.view.statistics().shadow_maps),
            (one.draws + again, one.shadow_maps)
        );
    }
}

#[test]
fn both_eyes_get_one_exposure() {
    let mut scene = under_sky(1.0);
    add(&mut scene, Mesh::cuboid(Vec3::splat(0.5)), glowing(Vec3::splat(50.0)), vec3(-5.0, 0.0, -1.0));
    let cameras = [-5.0, 5.0].map(|x| Camera::looking_at(Vec3::X * x, vec3(x, 0.0, -1.0)));
    let settings = Settings { exposure: Exposure::Automatic { compensation: 0.0 }, ..plain() };
    let expected = Rig::new(&GPU, &scene, settings).mono(&cameras[0])[0];
    for mut rig in Rig::on_both_devices(&scene, settings) {
        assert_eq!(rig.stereo(&cameras).map(|eye| eye[0]), [expected; 2]);
    }
}

#[test]
fn neighbouring_parts_of_a_large_mesh_share_a_draw_and_all_are_drawn() {
    let mut scene = under_sky(1.0);
    add(&mut scene, Mesh::sphere(0.5, 128, 64), Material::matte(Vec3::X), Vec3::NEG_Z * 2.0);
    let (cameras, mut rig) = (odd_eyes(HEAD), Rig::new(&MULTIVIEW, &scene, plain()));
    let (alone, one) = (cameras.map(|camera| rig.mono(&camera)), rig.view.statistics());
    rig.stereo(&cameras).iter().zip(&alone).for_each(|(seen, alone)| assert_alike(seen, alone, "joined"));
    assert!(rig.view.statistics().draws < one.draws || !rig.gpu.has_multiview());
}
