//! A tree of boxes, four to a node and four triangles to a leaf, so that each step of a ray is one vector operation.
//! obvhs builds it as a binary tree, which is then widened.

use glam::{Vec3A, Vec4};
use obvhs::{BvhBuildParams, bvh2::Bvh2, bvh2::builder::build_bvh2, triangle::Triangle};
use std::time::Duration;

const LEAF: u32 = 1 << 31;
/// Triangles are this much larger, in barycentric terms, so that no ray slips between two.
const OVERLAP: f32 = 1e-5;
/// Boxes and back faces count as this much farther, so that rounding loses no hit and a front face wins a tie.
const SLACK: f32 = 1.0 + 1e-5;

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// What the triangle was added with.
    pub tag: u32,
    pub distance: f32,
    /// The barycentric weights of the second and third corner.
    pub weights: [f32; 2],
    pub is_back: bool,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Node {
    /// The lowest x, the highest x, then y and z alike.
    planes: [Vec4; 6],
    children: [u32; 4],
}

/// Three coordinates of four vectors.
type Wide = [Vec4; 3];

#[derive(Clone, Copy, Default)]
struct Leaf {
    corner: Wide,
    edges: [Wide; 2],
    tags: [u32; 4],
}

pub struct Bvh {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    depth: usize,
}

/// The nodes that a ray has yet to visit: the distance's bits, then the node.
pub struct Stack(Vec<u64>);

impl Bvh {
    pub fn new(triangles: &[Triangle], tags: &[u32]) -> Self {
        let empty =
            Node { planes: std::array::from_fn(|i| [Vec4::INFINITY, Vec4::NEG_INFINITY][i % 2]), children: [0; 4] };
        let mut bvh = Self { nodes: vec![empty], leaves: Vec::new(), depth: 1 };
        if triangles.is_empty() {
            return bvh;
        }
        let one_per_leaf = BvhBuildParams { max_prims_per_leaf: 1, ..BvhBuildParams::fast_build() };
        let binary = build_bvh2(triangles, one_per_leaf, &mut Duration::default());
        let counts = count_triangles(&binary);
        let mut waiting = vec![(0, 0, 1)];
        while let Some((node, from, depth)) = waiting.pop() {
            bvh.depth = bvh.depth.max(depth);
            for (lane, child) in widen(&binary, from, |child| counts[child] > 4).into_iter().enumerate() {
                let bounds = binary.nodes[child].aabb();
                for axis in 0..3 {
                    bvh.nodes[node].planes[2 * axis][lane] = bounds.min[axis];
                    bvh.nodes[node].planes[2 * axis + 1][lane] = bounds.max[axis];
                }
                bvh.nodes[node].children[lane] = if counts[child] > 4 {
                    waiting.push((bvh.nodes.len(), child, depth + 1));
                    bvh.nodes.push(empty);
                    bvh.nodes.len() as u32 - 1
                } else {
                    let members = widen(&binary, child, |member| counts[member] > 1).into_iter();
                    let indices = members.map(|leaf| binary.primitive_indices[binary.nodes[leaf].first_index as usize]);
                    bvh.leaves.push(Leaf::new(indices.map(|i| (triangles[i as usize], tags[i as usize]))));
                    LEAF | (bvh.leaves.len() as u32 - 1)
                };
            }
        }
        bvh
    }

    pub fn stack(&self) -> Stack {
        Stack(vec![0; 3 * self.depth + 4])
    }

    /// The nearest hit that `counts`, up to `reach` times `toward` away; or with `ANY`, the first that is found.
    #[inline]
    pub fn cast<const ANY: bool>(
        &self,
        Stack(stack): &mut Stack,
        (origin, toward): (Vec3A, Vec3A),
        mut reach: f32,
        mut counts: impl FnMut(&Hit) -> bool,
    ) -> Option<Hit> {
        let inverse = toward.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30));
        let near = [usize::from(inverse.x < 0.0), 2 + usize::from(inverse.y < 0.0), 4 + usize::from(inverse.z < 0.0)];
        let wide = |vector: Vec3A| [Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)];
        let (origin, toward, inverse) = (wide(origin), wide(toward), wide(inverse));
        let (mut nearest, mut waiting, mut at) = (None, 0, 0);
        loop {
            if at & LEAF == 0 {
                let node = &self.nodes[at as usize];
                let cross = |axis: usize, side: usize| (node.planes[near[axis] ^ side] - origin[axis]) * inverse[axis];
                let enter = cross(0, 0).max(cross(1, 0)).max(cross(2, 0).max(Vec4::ZERO));
                let leave = cross(0, 1).min(cross(1, 1)).min(cross(2, 1).min(Vec4::splat(reach)));
                let mut lanes = enter.cmple(leave * SLACK).bitmask();
                if lanes != 0 {
                    let enter = enter.to_array();
                    let entry = |lanes: u32| {
                        let lane = lanes.trailing_zeros() as usize & 3;
                        u64::from(enter[lane].to_bits()) << 32 | u64::from(node.children[lane])
                    };
                    let mut first = entry(lanes);
                    lanes &= lanes - 1;
                    while lanes != 0 {
                        let other = entry(lanes);
                        stack[waiting] = first.max(other);
                        first = first.min(other);
                        waiting += 1;
                        lanes &= lanes - 1;
                    }
                    at = first as u32;
                    continue;
                }
            } else {
                let leaf = &self.leaves[(at ^ LEAF) as usize];
                let (mut lanes, [distance, u, v, facing]) = leaf.meet(origin, toward, reach);
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize & 3;
                    lanes &= lanes - 1;
                    let (weights, is_back) = ([u[lane], v[lane]], facing[lane] < 0.0);
                    let hit = Hit { tag: leaf.tags[lane], distance: distance[lane], weights, is_back };
                    let rank = if is_back { hit.distance * SLACK } else { hit.distance };
                    if rank <= reach && counts(&hit) {
                        if ANY {
                            return Some(hit);
                        }
                        (nearest, reach) = (Some(hit), rank);
                    }
                }
            }
            at = loop {
                if waiting == 0 {
                    return nearest;
                }
                waiting -= 1;
                if ANY || f32::from_bits((stack[waiting] >> 32) as u32) <= reach {
                    break stack[waiting] as u32;
                }
            };
        }
    }
}

impl Leaf {
    fn new(triangles: impl Iterator<Item = (Triangle, u32)>) -> Self {
        let mut leaf = Self::default();
        for (lane, (Triangle { v0, v1, v2 }, tag)) in triangles.enumerate() {
            leaf.tags[lane] = tag;
            for axis in 0..3 {
                leaf.corner[axis][lane] = v0[axis];
                leaf.edges[0][axis][lane] = (v1 - v0)[axis];
                leaf.edges[1][axis][lane] = (v2 - v0)[axis];
            }
        }
        leaf
    }

    /// Möller and Trumbore's test: the lanes that are hit, then distance, two weights and which side. An empty lane
    /// divides by zero, and so fails.
    #[inline(always)]
    fn meet(&self, origin: Wide, toward: Wide, reach: f32) -> (u32, [Vec4; 4]) {
        let cross =
            |a: Wide, b: Wide| [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
        let dot = |a: Wide, b: Wide| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let offset = [origin[0] - self.corner[0], origin[1] - self.corner[1], origin[2] - self.corner[2]];
        let (p, q) = (cross(toward, self.edges[1]), cross(offset, self.edges[0]));
        let facing = dot(self.edges[0], p);
        let scale = facing.recip();
        let (u, v, distance) = (dot(offset, p) * scale, dot(toward, q) * scale, dot(self.edges[1], q) * scale);
        let inside = u.min(v).cmpge(Vec4::splat(-OVERLAP)) & (u + v).cmple(Vec4::splat(1.0 + OVERLAP));
        let in_reach = distance.cmpge(Vec4::ZERO) & distance.cmple(Vec4::splat(reach));
        ((inside & in_reach).bitmask(), [distance, u, v, facing])
    }
}

/// How many triangles lie under each node.
fn count_triangles(binary: &Bvh2) -> Vec<u32> {
    let (mut downward, mut done) = (vec![0], 0);
    while let Some(node) = downward.get(done).map(|&node: &u32| &binary.nodes[node as usize]) {
        if !node.is_leaf() {
            downward.extend([node.first_index, node.first_index + 1]);
        }
        done += 1;
    }
    let mut counts = vec![1; binary.nodes.len()];
    for index in downward.into_iter().rev().map(|index| index as usize).filter(|&index| !binary.nodes[index].is_leaf())
    {
        let first = binary.nodes[index].first_index as usize;
        counts[index] = counts[first] + counts[first + 1];
    }
    counts
}

/// Up to four nodes that hold what `node` holds, found by opening the largest that `may_open`.
fn widen(binary: &Bvh2, node: usize, may_open: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut nodes = Vec::with_capacity(4);
    nodes.push(node);
    let area = |node: usize| binary.nodes[node].aabb().half_area();
    while nodes.len() < 4 {
        let closed = (0..nodes.len()).filter(|&i| may_open(nodes[i]));
        let Some(largest) = closed.max_by(|&a, &b| area(nodes[a]).total_cmp(&area(nodes[b]))) else { break };
        nodes[largest] = binary.nodes[nodes[largest]].first_index as usize;
        nodes.push(nodes[largest] + 1);
    }
    nodes
}
