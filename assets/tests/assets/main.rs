//! The crate as its users see it, checked against answers that are known beforehand.

mod animation;
mod camera;
mod gltf;
#[cfg(feature = "navigation")]
mod navigation;
mod reflections;
mod scene;
#[cfg(feature = "prefabs")]
mod scene_file;
mod shapes;

/// Asserts that two glam values agree in every component.
#[macro_export]
macro_rules! assert_near {
    ($found:expr, $wanted:expr) => {
        $crate::assert_near!($found, $wanted, 1e-5)
    };
    ($found:expr, $wanted:expr, $tolerance:expr) => {{
        let (found, wanted) = ($found, $wanted);
        assert!(found.abs_diff_eq(wanted, $tolerance), "found {found}, wanted {wanted}");
    }};
}
