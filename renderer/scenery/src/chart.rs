//! A scene as it is seen from above.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use moodroom_assets::{Aabb, Alpha, Image, MaterialId, Placed, Scene};

/// A level grid of square texels, with x along its rows and z down its columns.
#[derive(Clone, Copy)]
pub struct Chart {
    pub corner: Vec2,
    /// A texel's side, in metres.
    pub step: f32,
    pub size: UVec2,
}

impl Chart {
    pub fn over(bounds: &Aabb, step: f32) -> Self {
        let corner = (bounds.min.xz() / step).floor() * step;
        Self { corner, step, size: ((bounds.max.xz() - corner) / step).ceil().as_uvec2().max(UVec2::ONE) }
    }

    pub fn index(&self, texel: UVec2) -> usize {
        (texel.y * self.size.x + texel.x) as usize
    }

    pub fn centre(&self, texel: UVec2) -> Vec2 {
        self.corner + (texel.as_vec2() + 0.5) * self.step
    }

    pub fn texels(&self) -> impl Iterator<Item = UVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
    }

    pub fn image(&self, texel: impl Fn(UVec2) -> [u8; 4]) -> Image {
        Image::from_fn(self.size.into(), |x, y| texel(UVec2::new(x, y)))
    }

    /// Its corner, and the metres that it covers, for a shader.
    pub fn place(&self) -> Vec4 {
        (self.corner, self.size.as_vec2() * self.step).into()
    }

    /// At each texel, the height of the highest surface that `counts` there, or −∞.
    pub fn tops<'a>(&self, shapes: impl Iterator<Item = Placed<'a>>, counts: impl Fn(usize, f32) -> bool) -> Vec<f32> {
        let mut tops = vec![f32::NEG_INFINITY; self.size.element_product() as usize];
        for Placed { mesh, world_from_object, .. } in shapes {
            let in_texels = |&position: &Vec3| {
                let world = world_from_object.transform_point3(position);
                ((world.xz() - self.corner) / self.step - 0.5).extend(world.y)
            };
            let corners = Vec::from_iter(mesh.positions.iter().map(in_texels));
            for triangle in mesh.triangles() {
                self.cover(triangle.map(|index| corners[index as usize]), |index, height| {
                    if height > tops[index] && counts(index, height) {
                        tops[index] = height;
                    }
                });
            }
        }
        tops
    }

    /// Visits each texel whose centre a triangle covers. Its corners are in texels, with their heights as z.
    fn cover(&self, [a, b, c]: [Vec3; 3], mut visit: impl FnMut(usize, f32)) {
        /// So that rounding leaves no gap between neighbours.
        const OVERLAP: f32 = 1e-4;
        let first = a.min(b).min(c).xy().ceil().as_uvec2();
        let end = (a.max(b).max(c).xy() + 1.0).as_uvec2().min(self.size);
        let (along, across) = (b - a, c - a);
        let area = along.xy().perp_dot(across.xy());
        for texel in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y))) {
            let at = texel.as_vec2() - a.xy();
            let [u, v] = [at.perp_dot(across.xy()) / area, along.xy().perp_dot(at) / area];
            if u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP {
                visit(self.index(texel), a.z + u * along.z + v * across.z);
            }
        }
    }
}

/// The shapes of one material.
pub fn wearing(scene: &Scene, material: MaterialId) -> impl Iterator<Item = Placed<'_>> {
    scene.shapes().filter(move |placed| placed.shape.material == material)
}

/// The shapes of any other that stand still and are not leaves.
pub fn solids_beside(scene: &Scene, material: MaterialId) -> impl Iterator<Item = Placed<'_>> {
    scene.still_shapes().filter(move |it| it.shape.material != material && !matches!(it.material.alpha, Alpha::Mask(_)))
}

pub fn bounds_of<'a>(shapes: impl Iterator<Item = Placed<'a>>) -> Aabb {
    shapes.fold(Aabb::EMPTY, |all, placed| all.union(placed.mesh.bounds().transformed(&placed.world_from_object)))
}
