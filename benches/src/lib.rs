//! Times the renderer's frame and its passes.
//!
//! ```
//! use moodroom_benches::Workload;
//! use moodroom_renderer::{Camera, Gpu, Scene};
//!
//! let scene = Scene::new();
//! let workload = Workload { size: [64, 36], frames: 3, ..Workload::default() };
//! let report = workload.run(&Gpu::headless()?, Camera::framing(&scene), scene, std::time::Instant::now())?;
//! assert!(report.frame_ms > 0.0);
//! # Ok::<(), moodroom_renderer::Error>(())
//! ```

mod extras;
mod report;
mod workload;

pub use self::{report::Report, workload::Workload};
