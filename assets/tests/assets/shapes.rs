use moodroom_assets::{
    Mesh, MeshError, Scene,
    glam::{Affine3A, Vec2, Vec3},
};
use std::f32::consts::PI;

fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    (0..mesh.triangles().len()).map(|triangle| mesh.triangle_positions(triangle))
}

fn mirrored(mesh: &Mesh) -> Mesh {
    let mut copy = Mesh::default();
    copy.append(mesh, &Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    copy
}

#[test]
fn triangles_wind_anticlockwise_around_their_normals() {
    let meshes = [Mesh::plane(Vec2::new(2.0, 3.0)), Mesh::cuboid(Vec3::new(1.0, 2.0, 3.0)), Mesh::sphere(2.0, 12, 7)];
    for mesh in meshes.iter().flat_map(|mesh| [mesh.clone(), mirrored(mesh)]) {
        for ([a, b, c], indices) in corners(&mesh).zip(mesh.triangles()) {
            let facing = (b - a).cross(c - a).normalize();
            assert!(indices.iter().all(|&index| mesh.normals[index as usize].dot(facing) > 0.8));
        }
    }
}

#[test]
fn closed_shapes_hold_their_volume() {
    let volume = |mesh: &Mesh| corners(mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f32>();
    assert!((volume(&Mesh::cuboid(Vec3::new(1.0, 2.0, 3.0))) - 6.0).abs() < 1e-5);
    assert!((volume(&Mesh::sphere(1.0, 128, 64)) / (4.0 / 3.0 * PI) - 1.0).abs() < 2e-3);
}

#[test]
fn an_unsound_mesh_is_refused() {
    let refusal = |mesh| Scene::new().add_mesh(mesh).unwrap_err();
    let plane = || Mesh::plane(Vec2::ONE);
    assert_eq!(refusal(Mesh { indices: vec![0, 1, 4], ..plane() }), MeshError::Index(4, 4));
    assert!(matches!(refusal(Mesh { indices: vec![0, 1], ..plane() }), MeshError::Incomplete(2, _)));
    assert_eq!(refusal(Mesh { normals: vec![Vec3::Y], ..plane() }), MeshError::Length("normals", 1, 4));
    assert_eq!(refusal(Mesh { positions: vec![Vec3::NAN; 4], ..plane() }), MeshError::Position(0));
}
