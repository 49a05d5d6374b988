//! The filmed figure, as a renderer draws it.

use crate::{act, act_until, block, has_notice, options, wait_for};
use glam::{Vec2, Vec3, vec3};
use image::{Delay, Rgba, RgbaImage, codecs::gif::GifEncoder};
use moodroom_assets::{Camera, LightMode, ObjectId, Scene, Sky, Sun};
use moodroom_renderer::{Channel, Gpu, Renderer, Settings};
use moodroom_studio::{
    Action, Event, Input, Options, Panel, Place, Projector, Studio, Venue, VideoAction, VideoSettings, VideoTool,
};
use std::{
    fs::File,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};
use tempfile::TempDir;

const SIZE: [u32; 2] = [240, 180];
const EYE: Vec3 = vec3(0.0, 1.6, 3.0);
/// Where the figure's red post stands in the clip's first second, and in its second, once the card is at the origin.
const POSTS: [Vec3; 2] = [vec3(-0.475, 0.8, 0.0), vec3(0.475, 0.8, 0.0)];
/// A point's shadow lies on the floor as far toward −z as the point is high.
const TOWARD_SUN: Vec3 = vec3(0.0, 1.0, 1.0);

struct Set {
    studio: Studio,
    renderer: Renderer,
    projector: Projector,
    /// In front of the first post's foot.
    blue_box: ObjectId,
    folder: TempDir,
}

fn save_posts(file: &Path) {
    let frames = [16, 48].map(|middle: u32| {
        let color = |x: u32, y| if x.abs_diff(middle) < 7 && y > 8 { [200, 40, 40, 255] } else { [40, 170, 60, 255] };
        let picture = RgbaImage::from_fn(64, 64, |x, y| Rgba(color(x, y)));
        image::Frame::from_parts(picture, 0, 0, Delay::from_numer_denom_ms(1000, 1))
    });
    GifEncoder::new(File::create(file).unwrap()).encode_frames(frames).unwrap();
}

impl Set {
    /// The clip is paused at its start, and stands at the origin.
    fn new(bake: bool) -> Self {
        let (folder, mut scene, gpu) = (tempfile::tempdir().unwrap(), Scene::new(), Gpu::headless().unwrap());
        block(&mut scene, [8.0, 0.2, 8.0], [0.0, -0.1, 0.0]);
        let blue_box = block(&mut scene, [0.6, 0.5, 0.05], [-0.45, 0.25, 0.3]);
        let material = scene.placed(blue_box).unwrap().shape.material;
        scene.edit_material(material, |it| it.base_color = Vec3::Z.extend(1.0));
        scene.set_sky(Sky::Uniform(Vec3::splat(0.1)));
        let (toward, illuminance) = (TOWARD_SUN.normalize(), Vec3::splat(3.0));
        scene.set_sun(Sun { toward, illuminance, casts_shadow: true, mode: LightMode::Mixed });
        let place = Place { start: Some(Camera::looking_at(EYE, vec3(0.0, 0.7, 0.0))), ..scene.into() };
        let quality = moodroom_baker::Quality::Draft;
        let mut studio = Studio::open(place, Options { bake, quality, ..options(folder.path()) });
        if bake {
            wait_for(&mut studio, |event| *event == Event::Baked);
        }
        let (renderer, projector) = (Renderer::new(&gpu, studio.scene()).unwrap(), Projector::new(&gpu));
        let mut set = Self { studio, renderer, projector, blue_box, folder };

        save_posts(&set.folder.path().join("posts.gif"));
        act(&mut set.studio, [Action::Open(set.folder.path().join("posts.gif")), Action::Toggle(Panel::Video)]);
        set.until(|set| set.projector.texture().is_some());
        set.direct(VideoAction::PlayOrPause);
        set.click(VideoTool::Place, Vec3::ZERO);
        set
    }

    /// No time passes.
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            let mut actions = Vec::new();
            self.projector.project(&self.studio, &mut self.renderer, &mut actions);
            act(&mut self.studio, actions);
            assert!(start.elapsed() < Duration::from_secs(120), "it never came");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn direct(&mut self, action: VideoAction) -> Vec<Event> {
        act(&mut self.studio, [Action::Video(action)])
    }

    fn settings(&self) -> VideoSettings {
        self.studio.interface().video.unwrap().settings
    }

    fn click(&mut self, tool: VideoTool, point: Vec3) {
        self.direct(VideoAction::Set(VideoSettings { tool: Some(tool), ..self.settings() }.into()));
        let viewport = self.studio.camera().viewport(SIZE);
        act(&mut self.studio, [Action::Press(viewport.ray(viewport.screen_from_world(point).unwrap().truncate()))]);
    }

    /// The radiance seen toward each point.
    fn look<const N: usize>(&mut self, camera: Camera, points: [Vec3; N]) -> [Vec3; N] {
        self.until(|set| !set.projector.is_due(&set.studio));
        self.renderer.update(self.studio.scene());
        let picture = self.renderer.still(&camera, SIZE, Channel::Radiance, Settings::default()).unwrap();
        let pixels = points.map(|point| camera.viewport(SIZE).screen_from_world(point).unwrap().as_uvec3());
        pixels.map(|at| picture.pixel(at.x, at.y).unwrap().truncate())
    }
}

fn is_red(color: Vec3) -> bool {
    color.x > 5.0 * color.y.max(color.z)
}

#[test]
fn the_figure_is_lit_cut_out_and_hidden_by_what_is_nearer() {
    let mut set = Set::new(false);
    let [post, gap, foot] = set.look(set.studio.camera(), [POSTS[0], POSTS[1].with_y(0.3), POSTS[0].with_y(0.2)]);
    // Red is 0.578 in linear light. It takes 3 lux of sun at 28.7° from the card's normal, and the sky's 0.1 nits.
    assert!(
        is_red(post) && (post.x / (0.578 * (3.0 * 0.877 / std::f32::consts::PI + 0.1)) - 1.0).abs() < 0.12,
        "{post}"
    );
    assert!(gap.max_element() < 1.02 * gap.min_element(), "the floor shows through: {gap}");
    assert!(foot.z > 5.0 * foot.x, "the box is in front: {foot}");
}

#[test]
fn its_shadow_has_its_outline_and_follows_each_frame() {
    let mut set = Set::new(false);
    let (above, shadows) = (Camera::looking_at(vec3(0.0, 4.0, -2.0), -Vec3::Z), POSTS.map(|it| it - it.y * TOWARD_SUN));
    let [under_post, beside] = set.look(above, shadows);
    assert!(under_post.y < 0.3 * beside.y, "{under_post} against {beside}");

    set.direct(VideoAction::Seek(Duration::from_millis(1500)));
    set.until(|set| set.projector.is_due(&set.studio));
    let [beside, under_post] = set.look(above, shadows);
    assert!(under_post.y < 0.3 * beside.y, "{under_post} against {beside}");
}

#[test]
fn it_turns_to_the_visitor_with_no_new_bake_and_rests_while_paused() {
    let mut set = Set::new(true);
    for _ in 0..30 {
        set.studio.update(&Input { walk: Vec2::X * 0.3, ..Input::default() }, 0.1);
        assert_eq!(set.studio.interface().bake, None);
    }
    (0..20).for_each(|_| _ = set.studio.update(&Input::default(), 0.1));
    let scene = set.studio.scene();
    let facing = scene.world_from_object(scene.find("video").unwrap()).unwrap().transform_vector3(Vec3::Z).normalize();
    assert!(facing.x > 0.1 && facing.dot(set.studio.camera().eye().with_y(0.0).normalize()) > 0.999, "{facing}");

    set.until(|set| !set.projector.is_due(&set.studio));
    let before = (set.studio.scene().revision(), set.studio.interface().video);
    set.studio.update(&Input::default(), 1.0);
    assert!(
        before == (set.studio.scene().revision(), set.studio.interface().video) && !set.projector.is_due(&set.studio)
    );
}

#[test]
fn it_can_be_a_materials_texture_which_is_given_back() {
    let mut set = Set::new(false);
    let material = set.studio.scene().placed(set.blue_box).unwrap().shape.material;
    let before = set.studio.scene().material(material).cloned();
    set.click(VideoTool::Eyedropper, POSTS[1]);
    assert_eq!(set.settings().controls.key.map(|key| key.color()), Some([40, 170, 60]));

    set.click(VideoTool::Surface, vec3(-0.45, 0.25, 0.325));
    let [post, screen] = set.look(set.studio.camera(), [vec3(-0.6, 0.2, 0.325), vec3(-0.3, 0.2, 0.325)]);
    assert!(set.settings().venue == Venue::Material(material) && set.studio.scene().find("video").is_none());
    assert!(is_red(post) && screen.y > 5.0 * screen.x, "{post} {screen}");
    set.direct(VideoAction::Close);
    assert!(set.studio.scene().material(material) == before.as_ref());
}

#[test]
fn a_clip_with_sound_seeks_loops_and_ends_and_a_bad_file_leaves_it_playing() {
    let folder = tempfile::tempdir().unwrap();
    let sources = "-v error -f lavfi -i color=green:s=64x48:d=30 -f lavfi -i anullsrc=d=30 a.mp4";
    assert!(Command::new("ffmpeg").current_dir(&folder).args(sources.split(' ')).status().unwrap().success());
    let mut studio = Studio::open(crate::place(), options(folder.path()));
    // The answer may come in the very update that asks.
    let open = |name| Action::Open(folder.path().join(name));
    let is_playing = |event: &Event| matches!(event, Event::Video { playing: true, .. });
    act_until(&mut studio, vec![open("a.mp4"), Action::Toggle(Panel::Video)], is_playing);
    let events = act_until(&mut studio, vec![open("gone.mp4")], |it| has_notice(std::slice::from_ref(it), "gone"));
    assert!(has_notice(&events, "gone.mp4"));

    let near_the_end = Action::Video(VideoAction::Seek(Duration::from_millis(29_600)));
    act(&mut studio, [near_the_end.clone()]);
    let (start, face) = (Instant::now(), |studio: &Studio| studio.interface().video.unwrap());
    while !(0.1..20.0).contains(&face(&studio).progress.unwrap().0.as_secs_f32()) {
        assert!(start.elapsed() < Duration::from_secs(120) && face(&studio).is_playing, "it did not loop");
        std::thread::sleep(Duration::from_millis(2));
        act(&mut studio, []);
    }
    let once = VideoSettings { loops: false, ..face(&studio).settings };
    let has_stopped = |event: &Event| matches!(event, Event::Video { playing: false, .. });
    let events = act_until(&mut studio, vec![Action::Video(VideoAction::Set(once.into())), near_the_end], has_stopped);
    assert!(events.iter().any(|event| matches!(event, Event::Video { seconds: 29.99.., .. })), "{events:?}");
}

#[test]
fn paint_passes_through_the_figures_card() {
    let mut set = Set::new(false);
    let origin = set.studio.camera().eye();
    let ray = moodroom_assets::Ray { origin, direction: (vec3(0.2, 0.0, -2.0) - origin).normalize() };
    let stroke = [Action::Paint(moodroom_studio::Paint::InView), Action::Press(ray), Action::Lift];
    act(&mut set.studio, [Action::Toggle(Panel::Video)]);
    assert!(act(&mut set.studio, stroke).contains(&Event::Stroke));
}
