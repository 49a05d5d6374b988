//! The thread that waits for each frame to reach the screen, so that input is never kept waiting by a slow GPU.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Sender},
    },
    thread::JoinHandle,
};
use winit::event_loop::EventLoopProxy;

/// Wakes the event loop when a frame has been handed to the desktop.
pub struct Presented;

pub struct Presenter {
    frames: Option<Sender<wgpu::SurfaceTexture>>,
    is_busy: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Presenter {
    pub fn new(queue: wgpu::Queue, proxy: EventLoopProxy<Presented>) -> Self {
        let ((frames, waiting), is_busy) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let flag = is_busy.clone();
        let thread = std::thread::Builder::new().name("presenter".into()).spawn(move || {
            for frame in waiting {
                queue.present(frame);
                flag.store(false, Ordering::Release);
                _ = proxy.send_event(Presented);
            }
        });
        Self { frames: Some(frames), is_busy, thread: Some(thread.expect("a thread can be started")) }
    }

    pub fn present(&self, frame: wgpu::SurfaceTexture) {
        self.is_busy.store(true, Ordering::Release);
        _ = self.frames.as_ref().map(|frames| frames.send(frame));
    }

    /// While it is, the surface must be left alone.
    pub fn is_busy(&self) -> bool {
        self.is_busy.load(Ordering::Acquire)
    }
}

impl Drop for Presenter {
    fn drop(&mut self) {
        self.frames = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
