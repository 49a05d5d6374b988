//! Multiview on Mesa's software driver before version 25.
//!
//! It holds back the triangles that it had to clip, and if the first eye's end a draw, puts the second eye's in the
//! first eye's layer too. Triangles that need no clipping make it let go. So such a draw ends with a spacer: one more
//! instance, shrunk to a point in the middle of the picture.

use crate::Gpu;

/// The first version that was seen to do without.
const MENDED_IN: u32 = 25;

pub fn are_needed(gpu: &Gpu) -> bool {
    gpu.is_software() && is_older_mesa(&gpu.device.adapter_info().driver_info)
}

fn is_older_mesa(driver: &str) -> bool {
    let major = driver.strip_prefix("Mesa ").and_then(|version| version.split('.').next()?.parse().ok());
    major.is_some_and(|major: u32| major < MENDED_IN)
}

#[test]
fn only_older_versions_of_mesa_need_them() {
    let drivers = ["Mesa 22.3.6 (LLVM 15.0.6)", "Mesa 24.0.9-0ubuntu0.1", "Mesa 25.0.7-2 (LLVM 19.1.7)", "5.0.0", ""];
    assert_eq!(drivers.map(is_older_mesa), [true, true, false, false, false]);
}
