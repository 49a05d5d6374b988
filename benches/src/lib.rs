//! Times the renderer's frame and its passes, and tells a change from noise.
//!
//! A [`Workload`] draws a scene and gives a [`Run`], which holds every sample and can be saved. A [`Report`] sums one
//! run up, a [`Comparison`] judges two, and a [`Sweep`] lines many up.
//!
//! ```
//! use moodroom_benches::{Comparison, Report, Subject, Workload};
//! use moodroom_renderer::{Camera, Gpu, Scene};
//!
//! let (gpu, scene) = (Gpu::headless()?, Scene::new());
//! let subject = Subject { name: "nothing".into(), camera: Camera::framing(&scene), scene };
//! let workload = Workload { size: [64, 36], frames: 10, ..Workload::default() };
//!
//! let before = workload.run(&gpu, subject.clone(), None)?;
//! println!("{}", Report::of(&before));
//!
//! let after = workload.run(&gpu, subject, None)?;
//! println!("{}", Comparison::new(&before, &after, Comparison::USUAL_THRESHOLD));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adapter;
mod comparison;
mod csv;
mod error;
mod extras;
mod page;
mod process;
mod report;
mod rig;
mod run;
mod statistics;
mod sweep;
mod table;
mod trace;
mod warning;
mod workload;

pub use self::{
    adapter::{Adapter, open_gpu},
    comparison::{Change, Comparison, Outcome, Verdict},
    csv::write_csv,
    error::Error,
    page::Page,
    report::{Figures, Report},
    run::{Condition, Frame, Run, Span, Throughput},
    statistics::{median, p95},
    sweep::Sweep,
    trace::write_trace,
    warning::Warning,
    workload::{Subject, Workload},
};
