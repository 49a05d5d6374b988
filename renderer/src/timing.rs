//! How long each pass took on the GPU, and what it drew.

use crate::Gpu;
use std::sync::{Arc, Mutex, PoisonError};
use wgpu::{BufferUsages, CommandEncoder, QuerySet};

/// The GPU time of one pass, or of all of a frame's passes that have one name.
///
/// Passes overlap on a GPU. Each is charged from the end of the one before it, if that is later than its own start,
/// so no time is counted twice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PassTime {
    /// Such as `geometry`.
    pub name: &'static str,
    /// Milliseconds after the start of the frame's first pass.
    pub start_ms: f64,
    /// Milliseconds.
    pub ms: f64,
    /// Draw calls for meshes.
    pub draws: u32,
    /// Triangles in them.
    pub triangles: u64,
}

/// What a view's last frame drew, shadows included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// Draw calls for meshes.
    pub draws: u32,
    /// Triangles in them, with every instance counted.
    pub triangles: u64,
    /// Shadow maps that had to be drawn, in whole or in part.
    pub shadow_maps: u32,
}

const MOST_PASSES: u32 = 512;
/// Past this many, a pass is timed as one with the pass before it if they have one name. Shadows alone can take
/// thousands, and would leave no room for the rest of the frame.
const MOST_APART: u32 = 256;

/// Where a pass writes its timestamps.
pub struct Stamps<'a> {
    pub queries: &'a QuerySet,
    pub start: Option<u32>,
    pub end: u32,
}

pub struct Timer {
    /// Passes with these names are recorded into an encoder that is never submitted.
    pub skipped: Vec<String>,
    unsent: Option<CommandEncoder>,
    /// `None` if the device has no timestamps.
    clock: Option<Clock>,
    passes: Vec<PassTime>,
    /// The pass being recorded, and the frame's statistics when it began.
    open: Option<(Fate, Statistics)>,
}

enum Fate {
    Timed,
    Untimed,
    Skipped,
}

struct Clock {
    queries: QuerySet,
    resolved: wgpu::Buffer,
    /// Here while the GPU is not using it.
    readable: Arc<Mutex<Option<wgpu::Buffer>>>,
    latest: Arc<Mutex<Vec<PassTime>>>,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        let queries =
            wgpu::QuerySetDescriptor { label: Some("passes"), ty: wgpu::QueryType::Timestamp, count: 2 * MOST_PASSES };
        let buffer = |usage| gpu.buffer("timestamps", 2 * MOST_PASSES as usize * size_of::<u64>(), usage);
        let clock = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Clock {
            queries: gpu.device.create_query_set(&queries),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: Arc::new(Mutex::new(Some(buffer(BufferUsages::MAP_READ)))),
            latest: Arc::default(),
        });
        Self { skipped: Vec::new(), unsent: None, clock, passes: Vec::new(), open: None }
    }

    /// The encoder for the next pass, and where it writes its timestamps.
    pub fn next<'a>(
        &'a mut self,
        name: &'static str,
        gpu: &Gpu,
        encoder: &'a mut CommandEncoder,
        statistics: &mut Statistics,
    ) -> (&'a mut CommandEncoder, Option<Stamps<'a>>) {
        self.close(statistics);
        if self.skipped.iter().any(|skipped| skipped == name) {
            self.open = Some((Fate::Skipped, *statistics));
            return (self.unsent.get_or_insert_with(|| gpu.device.create_command_encoder(&Default::default())), None);
        }
        let count = self.passes.len() as u32;
        let goes_on = count >= MOST_APART && self.passes.last().is_some_and(|last| last.name == name);
        let index = count - u32::from(goes_on);
        let clock = self.clock.as_ref().filter(|_| index < MOST_PASSES);
        self.passes.extend(clock.filter(|_| !goes_on).map(|_| PassTime { name, ..PassTime::default() }));
        self.open = Some((if clock.is_some() { Fate::Timed } else { Fate::Untimed }, *statistics));
        let (start, end) = ((!goes_on).then_some(2 * index), 2 * index + 1);
        (encoder, clock.map(|clock| Stamps { queries: &clock.queries, start, end }))
    }

    /// Credits the open pass with what was drawn since it began.
    fn close(&mut self, now: &mut Statistics) {
        match (self.open.take(), self.passes.last_mut()) {
            (Some((Fate::Timed, before)), Some(pass)) => {
                pass.draws += now.draws - before.draws;
                pass.triangles += now.triangles - before.triangles;
            }
            (Some((Fate::Skipped, before)), _) => *now = before,
            _ => {}
        }
    }

    /// Has the frame's times read back once it is done, unless an earlier frame's still are being.
    pub fn end_frame(&mut self, gpu: &Gpu, encoder: &mut CommandEncoder, statistics: &mut Statistics) {
        self.close(statistics);
        self.unsent = None;
        let mut passes = std::mem::take(&mut self.passes);
        let Some(clock) = &self.clock else { return };
        if passes.is_empty() {
            return clock.latest.lock().unwrap_or_else(PoisonError::into_inner).clear();
        }
        let Some(buffer) = clock.readable.lock().unwrap_or_else(PoisonError::into_inner).take() else { return };
        encoder.resolve_query_set(&clock.queries, 0..2 * passes.len() as u32, &clock.resolved, 0);
        encoder.copy_buffer_to_buffer(&clock.resolved, 0, &buffer, 0, None);
        let ms_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        let (readable, latest) = (clock.readable.clone(), clock.latest.clone());
        encoder.map_buffer_on_submit(&buffer.clone(), wgpu::MapMode::Read, .., move |_| {
            if let Ok(bytes) = buffer.get_mapped_range(..) {
                charge(&mut passes, bytemuck::cast_slice(&bytes), ms_per_tick);
                drop(bytes);
                buffer.unmap();
            }
            *latest.lock().unwrap_or_else(PoisonError::into_inner) = passes;
            *readable.lock().unwrap_or_else(PoisonError::into_inner) = Some(buffer);
        });
    }

    /// Every pass of the latest frame that was read back.
    pub fn timeline(&self) -> Vec<PassTime> {
        let latest = |clock: &Clock| clock.latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.clock.as_ref().map(latest).unwrap_or_default()
    }

    /// The same, summed by name.
    pub fn totals(&self) -> Vec<PassTime> {
        by_name(self.timeline())
    }
}

fn charge(passes: &mut [PassTime], ticks: &[[u64; 2]], ms_per_tick: f64) {
    // Some drivers write zeros for a pass that they could not time.
    let is_timed = |&[start, end]: &[u64; 2]| 0 < start && start <= end;
    let first = ticks[..passes.len()].iter().find(|ticks| is_timed(ticks)).map_or(0, |ticks| ticks[0]);
    let mut busy_until = first;
    for (pass, ticks) in passes.iter_mut().zip(ticks) {
        let [start, end] = if is_timed(ticks) { ticks.map(|tick| tick.max(busy_until)) } else { [busy_until; 2] };
        (pass.start_ms, pass.ms) = ((start - first) as f64 * ms_per_tick, (end - start) as f64 * ms_per_tick);
        busy_until = end;
    }
}

fn by_name(timeline: Vec<PassTime>) -> Vec<PassTime> {
    let mut totals = Vec::<PassTime>::new();
    for pass in timeline {
        match totals.iter_mut().find(|total| total.name == pass.name) {
            Some(total) => {
                total.ms += pass.ms;
                total.draws += pass.draws;
                total.triangles += pass.triangles;
            }
            None => totals.push(pass),
        }
    }
    totals
}

#[test]
fn overlapping_passes_add_up_to_the_frame_and_untimed_ones_take_none_of_it() {
    let mut passes = ["a", "b", "c", "a"].map(|name| PassTime { name, draws: 1, ..PassTime::default() });
    charge(&mut passes, &[[10, 30], [20, 50], [0, 55], [60, 65]], 1.0);
    assert_eq!(passes.map(|pass| pass.start_ms), [0.0, 20.0, 40.0, 50.0]);
    let totals: Vec<_> = by_name(passes.into()).iter().map(|pass| (pass.name, pass.ms, pass.draws)).collect();
    assert_eq!(totals, [("a", 25.0, 2), ("b", 20.0, 1), ("c", 0.0, 1)]);
}
