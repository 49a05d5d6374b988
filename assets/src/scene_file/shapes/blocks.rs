//! Boxes, and what is made of them.

use super::{Side, Solid, Vertex, add_patch, sign};
use crate::Mesh;
use crate::scene_file::{library::Color, noise::signed};
use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3};
use serde::Deserialize;

/// What a joiner's plane takes off an edge, in metres.
const EASED_EDGE: f32 = 0.004;
const BOX_QUADS: f32 = 30.0;

/// A box with bevelled edges, and grain along its length.
#[derive(Deserialize)]
pub struct Block {
    #[serde(rename = "box")]
    size: Vec3,
    bevel: Option<f32>,
    /// Sides that lie against something else, and are left out.
    #[serde(default)]
    hide: Vec<Side>,
}

impl Solid for Block {
    fn quads(&self) -> f32 {
        BOX_QUADS
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        let cut = Vec2::new(rng.f32(), rng.f32()) * 4.0;
        bevelled(self.size, self.bevel.unwrap_or(EASED_EDGE), &self.hide, |position, [_, right, down]| {
            let is_wide = right.abs().dot(self.size) >= down.abs().dot(self.size);
            let (along, across) = if is_wide { (right, down) } else { (down, right) };
            Vec2::new(position.dot(along), position.dot(across)) + cut
        })
    }
}

/// A box whose front shows a whole texture: a stretched canvas, a print, a rug.
#[derive(Deserialize)]
pub struct Panel {
    panel: Vec3,
}

impl Solid for Panel {
    fn quads(&self) -> f32 {
        BOX_QUADS
    }

    fn mesh(&self, _: &mut Rng) -> Mesh {
        /// Keeps the filter from wrapping around to the far edge.
        const MARGIN: f32 = 0.006;
        bevelled(self.panel, EASED_EDGE, &[], |position, _| {
            let from_middle = Vec2::new(position.x / self.panel.x, 0.5 - position.y / self.panel.y);
            0.5 + from_middle * (1.0 - 2.0 * MARGIN)
        })
    }
}

/// A rectangle around its origin, which faces +z.
#[derive(Deserialize)]
pub struct Sheet {
    sheet: Vec2,
}

impl Solid for Sheet {
    fn quads(&self) -> f32 {
        1.0
    }

    fn mesh(&self, _: &mut Rng) -> Mesh {
        let mut mesh = Mesh::default();
        add_patch(&mut mesh, [1, 1], |column, row| {
            let position = Vec2::new(sign(column), -sign(row)) * self.sheet / 2.0;
            Vertex::new(position.extend(0.0), Vec3::Z, Vec2::new(column as f32, row as f32))
        });
        mesh
    }
}

/// A level rectangle around its origin, which faces up.
#[derive(Deserialize)]
pub struct Plane {
    plane: Vec2,
}

impl Solid for Plane {
    fn quads(&self) -> f32 {
        1.0
    }

    fn mesh(&self, _: &mut Rng) -> Mesh {
        let mut mesh = Mesh::default();
        add_patch(&mut mesh, [1, 1], |column, row| {
            let corner = Vec2::new(sign(column), sign(row)) * self.plane / 2.0;
            Vertex::new(Vec3::new(corner.x, 0.0, corner.y), Vec3::Y, corner)
        });
        mesh
    }
}

/// A row of books that runs along +x, with their spines toward +z.
#[derive(Deserialize)]
pub struct Books {
    /// The row's length, and the greatest height and depth.
    books: Vec3,
    /// The least and the most.
    thickness: [f32; 2],
    /// How much smaller a book may be, as a share.
    #[serde(default)]
    vary: f32,
    covers: Vec<Color>,
}

impl Solid for Books {
    fn quads(&self) -> f32 {
        BOX_QUADS * self.books.x / self.thickness[0].min(self.thickness[1])
    }

    fn mesh(&self, rng: &mut Rng) -> Mesh {
        const PAPER: Vec3 = Vec3::new(0.72, 0.66, 0.54);
        const BOARD: f32 = 0.003;
        let ([thinnest, thickest], mut row, mut start) = (self.thickness, Mesh::default(), 0.0);
        while start + thinnest <= self.books.x {
            let (thickness, shrunk) = (thinnest + (thickest - thinnest) * rng.f32(), 1.0 - self.vary * rng.f32());
            let size = (self.books * shrunk).with_x(thickness.min(self.books.x - start));
            let cover = rng.choice(&self.covers).map_or(PAPER, |cover| cover.0) * (1.0 + 0.15 * signed(rng));
            let mut book = bevelled(size, BOARD, &[], |position, _| position.truncate());
            // The flat of every side but the covers and the spine is the edge of the pages.
            for (color, normal) in book.colors.iter_mut().zip(&book.normals) {
                *color = if normal.y.abs() == 1.0 || normal.z == -1.0 { PAPER } else { cover }.extend(1.0);
            }
            let (title_at, title_height) = (size.y * (0.6 + 0.15 * rng.f32()), size.y * 0.13 * (0.1 + rng.f32()));
            let ink = cover.lerp(if cover.y > 0.3 { Vec3::ZERO } else { PAPER }, 0.45);
            add_patch(&mut book, [1, 1], |column, row| {
                let (x, y) = (sign(column) * size.x * 0.25, title_at - sign(row) * title_height);
                Vertex { color: ink, ..Vertex::new(Vec3::new(x, y, size.z / 2.0 + 4e-4), Vec3::Z, Vec2::ZERO) }
            });
            let forward = (self.books.z - size.z) / 2.0 + 0.008 * signed(rng);
            row.append(&book, &Affine3A::from_translation(Vec3::new(start + size.x / 2.0, 0.0, forward)));
            start += size.x;
        }
        row
    }
}

/// Each side is a flat with four strips around it, which meet their neighbours' halfway round the edge.
fn bevelled(size: Vec3, bevel: f32, hidden: &[Side], uv: impl Fn(Vec3, [Vec3; 3]) -> Vec2) -> Mesh {
    /// How far a strip's normal leans over its edge. A lightmap texel that falls on a strip spreads its light over
    /// the flat as well, so at the true slope of 1 a square leg looks round.
    const LEAN: f32 = 0.25;
    let (mut mesh, bevel) = (Mesh::default(), bevel.min(size.min_element() * 0.45));
    for axes @ [normal, right, down] in Side::ALL.into_iter().filter(|side| !hidden.contains(side)).map(Side::axes) {
        let vertex = |corner: Vec3, outward: Vec3, normal: Vec3| {
            let position = corner * (size / 2.0 - bevel) + outward * bevel + Vec3::Y * size.y / 2.0;
            Vertex::new(position, normal, uv(position, axes))
        };
        let flat = |corner: Vec3| vertex(corner, normal, normal);
        add_patch(&mut mesh, [1, 1], |column, row| flat(normal + right * sign(column) + down * sign(row)));
        for edge in [right, down, -right, -down].into_iter().filter(|_| bevel > 0.0) {
            add_patch(&mut mesh, [1, 1], |column, row| {
                let corner = normal + edge + edge.cross(normal) * sign(column);
                if row == 0 {
                    vertex(corner, corner.normalize(), (normal + edge * LEAN).normalize())
                } else {
                    flat(corner)
                }
            });
        }
    }
    mesh
}
