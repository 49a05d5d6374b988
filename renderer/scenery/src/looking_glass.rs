//! Mirrors, as extra views that are drawn into a material.

use glam::{Affine3A, Mat3, Vec2, Vec3};
use moodroom_assets::{
    Aabb, Camera, Image, ImageId, Material, Mesh, ObjectId, Projection, Scene, Slot, Texture, Viewport, Wrap,
};
use moodroom_renderer::{Bloom, Error, Gpu, Grade, Renderer, Settings, ToneMapping, View, wgpu};

/// The share of light that it returns.
const SILVER: Vec3 = Vec3::new(0.8, 0.84, 0.86);
/// The height of its picture, in pixels. On a screen where it is smaller than the least, it is not drawn again.
const HEIGHTS: [f32; 2] = [6.0, 1024.0];
/// Texels for each pixel that it covers, at least, since it is seldom square to the screen.
const FINENESS: f32 = 1.25;
/// The near plane's distance over the glass's, so that the glass and all behind it are cut away.
const PAST_GLASS: f32 = 1.001;

/// A mirror: a flat shape that shows what the eye would see in it, from wherever that is.
///
/// Each one that is in view costs a view of the scene, of about the size that it has on the screen. One mirror shows
/// another's last picture.
pub struct LookingGlass {
    curvature: f32,
    object: ObjectId,
    /// Of its mesh.
    bounds: Aabb,
    image: ImageId,
    gpu: Gpu,
    view: View,
    picture: Option<wgpu::TextureView>,
}

impl LookingGlass {
    /// Silvers a shape, or the first shape among an object's children. It is flat, of any outline, and faces its +z.
    /// Gives `None` if there is no such shape.
    pub fn new(gpu: &Gpu, scene: &mut Scene, object: ObjectId) -> Option<Self> {
        let shape_of = |id| Some((id, scene.mesh(scene.object(id)?.as_shape()?.mesh)?));
        let (object, mesh) = [object].into_iter().chain(scene.children(object)).find_map(shape_of)?;
        let bounds = Some(mesh.bounds()).filter(|bounds| bounds.size().truncate().min_element() > 0.0)?;
        // The picture is taken from behind the glass, so it has +x on its left, unless the object is itself mirrored.
        let is_mirrored = scene.world_from_object(object)?.matrix3.determinant() < 0.0;
        let corner = if is_mirrored { bounds.max.with_x(bounds.min.x) } else { bounds.max };
        let uvs = mesh.positions.iter().map(|&at| ((corner - at) / bounds.size()).truncate().abs()).collect();
        let mesh = Mesh { uvs: [uvs, Vec::new()], colors: Vec::new(), ..Mesh::clone(mesh) };
        let (mesh, image) = (scene.add_mesh(mesh).ok()?, scene.add_image(Image::from_fn([1, 1], |_, _| [90; 4])));
        let mut texture = Texture::from(image);
        texture.sampler.wrap = [Wrap::Clamp; 2];
        let silver = Material { name: "looking glass".into(), unlit: true, ..Material::matte(SILVER) };
        let material = scene.add_material(silver.with_texture(Slot::BaseColor, texture));
        scene.edit(object, |it| it.as_shape_mut().into_iter().for_each(|it| (it.mesh, it.material) = (mesh, material)));
        let view = View::new(gpu, Settings::default());
        Some(Self { curvature: 0.0, object, bounds, image, gpu: gpu.clone(), view, picture: None })
    }

    /// Makes it show more, as a convex mirror does. `curvature` is one over its radius in metres: at 0 it is flat, and
    /// at 1 about a car's door mirror.
    pub fn convex(self, curvature: f32) -> Self {
        Self { curvature: curvature.max(0.0), ..self }
    }

    /// Records its picture for the main view's `viewport` and `settings`, unless it cannot be seen from there. Call it
    /// after [`Renderer::update`], and before the main view is drawn.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        viewport: &Viewport,
        settings: Settings,
    ) -> Result<(), Error> {
        let Some(world_from_glass) = scene.drawn(self.object).and(scene.world_from_object(self.object)) else {
            return Ok(());
        };
        let camera = self.camera(world_from_glass, viewport.world_from_view.translation.into());
        let Some((camera, size)) = camera.zip(self.size_in(viewport, world_from_glass)) else { return Ok(()) };
        // A picture serves until it is too coarse, or much too fine.
        self.picture.take_if(|kept| !(size[1]..=2 * size[1]).contains(&kept.texture().height()));
        let picture = self.picture.get_or_insert_with(|| {
            let roomy = size.map(|side| side + side / 8);
            let picture = self.gpu.target("looking glass", roomy, wgpu::TextureFormat::Rgba16Float);
            renderer.lend_texture(self.image, Some(&picture));
            renderer.update(scene);
            picture
        });
        // The main view adds the glow, the tone curve and the grade.
        self.view.settings = Settings {
            ambient_occlusion: false,
            bloom: Bloom { intensity: 0.0, ..settings.bloom },
            tone_mapping: ToneMapping::Clip,
            grade: Grade::default(),
            dither: false,
            background: true,
            leads_shadows: false,
            time_passes: false,
            ..settings
        };
        renderer.draw(encoder, &mut self.view, &camera, picture)
    }

    /// The eye's image behind the glass, looking out through it. There is none for an eye that is not in front.
    fn camera(&self, world_from_glass: Affine3A, eye: Vec3) -> Option<Camera> {
        let matrix = Mat3::from(world_from_glass.matrix3);
        let [up, front] = [matrix.y_axis, matrix.z_axis].map(Vec3::normalize);
        let (left, scale) = (front.cross(up), Vec2::new(matrix.x_axis.length(), matrix.y_axis.length()));
        let middle = world_from_glass.transform_point3(self.bounds.centre().with_z(self.bounds.max.z));
        let before = (eye - middle).dot(front);
        // The mirror equation: 1 / behind = 1 / before + 2 / radius.
        let image = (eye - middle).reflect(front) / (1.0 + 2.0 * self.curvature * before);
        let (behind, shift) = (-image.dot(front), -Vec2::new(image.dot(left), image.dot(up)));
        let half = self.bounds.size().truncate() * scale / 2.0;
        let (min, max) = ((shift - half) / behind, (shift + half) / behind);
        let world_from_view = Affine3A::from_mat3_translation(Mat3::from_cols(left, up, -front), middle + image);
        let projection = Projection::Frustum { min, max, near: behind * PAST_GLASS };
        (before > 0.0 && behind > 1e-4).then_some(Camera { world_from_view, projection })
    }

    /// The pixels that its picture needs, unless it is off the screen or a speck.
    fn size_in(&self, viewport: &Viewport, world_from_glass: Affine3A) -> Option<[u32; 2]> {
        let corners = self.bounds.corners().map(|at| viewport.screen_from_world(world_from_glass.transform_point3(at)));
        let seen = match corners.iter().flatten().count() {
            0 => return None,
            8 => Aabb::around(corners.into_iter().flatten()),
            _ => Aabb::around([Vec3::ZERO, viewport.size.extend(0.0)]),
        };
        let is_on_screen =
            seen.max.truncate().cmpgt(Vec2::ZERO).all() && seen.min.truncate().cmplt(viewport.size).all();
        let height = (seen.size().y * FINENESS).min(HEIGHTS[1]);
        let width = (height * self.bounds.size().x / self.bounds.size().y).clamp(1.0, 2.0 * HEIGHTS[1]);
        (is_on_screen && height >= HEIGHTS[0]).then_some([width as u32, height as u32])
    }
}
