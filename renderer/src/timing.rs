//! How long each pass took on the GPU.

use crate::Gpu;
use std::sync::{Arc, Mutex, PoisonError};
use wgpu::BufferUsages;

/// The GPU time of all of a frame's passes that have one name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassTime {
    /// Such as `geometry`.
    pub name: &'static str,
    /// Milliseconds.
    pub ms: f64,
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

const MOST_PASSES: u32 = 256;

pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    /// Here while the GPU is not using it.
    readable: Arc<Mutex<Option<wgpu::Buffer>>>,
    latest: Arc<Mutex<Vec<PassTime>>>,
    names: Vec<&'static str>,
}

impl Timer {
    /// `None` if the device has no timestamps.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let queries =
            wgpu::QuerySetDescriptor { label: Some("passes"), ty: wgpu::QueryType::Timestamp, count: 2 * MOST_PASSES };
        let buffer = |usage| gpu.buffer("timestamps", 2 * MOST_PASSES as usize * size_of::<u64>(), usage);
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: gpu.device.create_query_set(&queries),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: Arc::new(Mutex::new(Some(buffer(BufferUsages::MAP_READ)))),
            latest: Arc::default(),
            names: Vec::new(),
        })
    }

    /// Where the next pass writes its start; it writes its end to the query after that.
    pub fn next(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let index = self.names.len() as u32;
        (index < MOST_PASSES).then(|| {
            self.names.push(name);
            (&self.queries, 2 * index)
        })
    }

    /// Has the frame's times read back once it is done, unless an earlier frame's still are being.
    pub fn end_frame(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let names = std::mem::take(&mut self.names);
        let free = || self.readable.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some(buffer) = (!names.is_empty()).then(free).flatten() else { return };
        encoder.resolve_query_set(&self.queries, 0..2 * names.len() as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &buffer, 0, None);
        let ms_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        let (readable, latest) = (self.readable.clone(), self.latest.clone());
        encoder.map_buffer_on_submit(&buffer.clone(), wgpu::MapMode::Read, .., move |_| {
            if let Ok(bytes) = buffer.get_mapped_range(..) {
                *latest.lock().unwrap_or_else(PoisonError::into_inner) =
                    by_name(&names, bytemuck::cast_slice(&bytes), ms_per_tick);
                drop(bytes);
                buffer.unmap();
            }
            *readable.lock().unwrap_or_else(PoisonError::into_inner) = Some(buffer);
        });
    }

    pub fn latest(&self) -> Vec<PassTime> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Passes overlap on a GPU, so each is charged from the end of the one before it, if that is later than its own start.
fn by_name(names: &[&'static str], ticks: &[[u64; 2]], ms_per_tick: f64) -> Vec<PassTime> {
    let mut times = Vec::<PassTime>::new();
    let mut busy_until = 0;
    for (&name, &[start, end]) in names.iter().zip(ticks) {
        let ms = end.saturating_sub(start.max(busy_until)) as f64 * ms_per_tick;
        busy_until = busy_until.max(end);
        match times.iter_mut().find(|time| time.name == name) {
            Some(time) => time.ms += ms,
            None => times.push(PassTime { name, ms }),
        }
    }
    times
}

#[test]
fn overlapping_passes_add_up_to_the_frame() {
    let times = by_name(&["a", "b", "a"], &[[10, 30], [20, 50], [60, 65]], 1.0);
    assert_eq!(times, [PassTime { name: "a", ms: 25.0 }, PassTime { name: "b", ms: 20.0 }]);
}
