use super::*;
use moodroom_assets::Picker;
use moodroom_renderer::{Exposure, StereoTarget};
use moodroom_scenery::{Label, Lettering, Precipitation, TextStyle, Weather};

/// The sRGB bytes of each layer.
fn both_eyes(renderer: &mut Renderer, cameras: &[Camera; 2], settings: Settings) -> Vec<u8> {
    let layers = GPU.stereo_target("eyes", [SIDE; 2], wgpu::TextureFormat::Rgba8UnormSrgb);
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    renderer.draw_layers(&mut encoder, &mut View::new(&GPU, settings), cameras, &StereoTarget::new(&layers)).unwrap();
    let (size, usage) = ((8 * SIDE * SIDE).into(), wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
    let buffer =
        GPU.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIDE), rows_per_image: Some(SIDE) };
    encoder.copy_texture_to_buffer(
        layers.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        layers.size(),
    );
    let (mapped, wait) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| mapped.send(result).unwrap());
    GPU.queue.submit([encoder.finish()]);
    GPU.wait().unwrap();
    wait.recv().unwrap().unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

fn assert_each_eye_is_as_alone(scene: &Scene, cameras: [Camera; 2]) {
    let (mut renderer, settings) = (renderer(scene), Settings { exposure: Exposure::Manual(1.0), ..settings() });
    let eyes = both_eyes(&mut renderer, &cameras, settings);
    for (eye, camera) in eyes.chunks(eyes.len() / 2).zip(&cameras) {
        let alone = renderer.still(camera, [SIDE; 2], Channel::Final, settings).unwrap();
        let seen =
            eye.chunks(4).map(|pixel| Vec3::from([0, 1, 2].map(|at| moodroom_assets::linear_from_srgb8(pixel[at]))));
        let differing = seen.zip(alone.pixels()).filter(|(seen, alone)| !seen.abs_diff_eq(alone.truncate(), 0.02));
        assert!(differing.count() < 20);
    }
    assert_eq!(renderer.problems(), []);
}

#[test]
fn grass_water_and_rain_are_in_each_eye_as_one_camera_sees_them() {
    let (mut scene, garden) = grow(
        "objects = [{ plane = [4, 8], at = [-2, 0, 0], material = 'turf' }, { plane = [4, 8], at = [2, 0, 0], material = 'pool' }]\n\
         materials.turf.grass = { density = 200 }\nmaterials.pool = { roughness = 0.05, water = { clarity = 0.8 } }",
        "",
    );
    let (head, picker) = (Vec3::new(0.0, 1.0, 3.0), Picker::new(&scene));
    garden.blow(&mut scene, Vec2::X * 4.0, 1.0);
    Precipitation::add_to(&mut scene, &picker, head, &Weather { rain: 1.0, ..Weather::default() });
    // Blades and drops are shaped for the point between the eyes, so only eyes that share it match exactly.
    let cameras = [-0.5, 0.5].map(|x| Camera::looking_at(head, Vec3::X * x));
    assert_each_eye_is_as_alone(&scene, cameras);
}

#[test]
fn labels_are_in_each_eye_as_one_camera_sees_them() {
    let (mut scene, mut lettering) = (Scene::new(), Lettering::new());
    for (y, alpha) in [(0.15, 1.0), (-0.15, 0.5)] {
        let style = TextStyle { height: 0.2, ink: Vec3::X, plate: Vec3::Y.extend(alpha), ..TextStyle::default() };
        // They run off both sides, so that they are clipped.
        let label = Label::new(&mut scene, &mut lettering, "The way out is past the easel", style);
        label.turn_to(&mut scene, Vec3::Y * y, Vec3::Z);
    }
    let cameras = [-0.1, 0.1].map(|x| Camera::looking_at(Vec3::new(x, 0.0, 1.0), Vec3::X * x));
    assert_each_eye_is_as_alone(&scene, cameras);
    let eyes = both_eyes(&mut renderer(&scene), &cameras, settings());
    let (left, right) = eyes.split_at(eyes.len() / 2);
    assert!(left.iter().zip(right).filter(|(left, right)| left.abs_diff(**right) > 100).count() > 200);
}
