//! A device that is lost: by a driver's reset, by being unplugged, or by running out of memory.

use crate::{Error, Gpu};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

impl Gpu {
    /// Whether the device has been lost or destroyed. The host's own callback for that is left alone.
    pub fn is_lost(&self) -> bool {
        // A lost device says nothing, and makes objects that cannot be used.
        let probe = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("probe"),
            size: wgpu::COPY_BUFFER_ALIGNMENT,
            // Mapping alone is no usage to Vulkan, which demands one.
            usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        });
        probe.get_mapped_range_mut(..).is_err()
    }

    /// Does some work with the device. If that is lost already, or is lost when the work fails or panics, the outcome
    /// is [`Error::Lost`]. wgpu itself panics in many calls on a lost device, `Device::poll` among them.
    ///
    /// The renderer guards its own calls.
    pub fn guard<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.check_device()?;
        // Whatever a panic leaves half made is of the lost device, and is never used again.
        let outcome = catch_unwind(AssertUnwindSafe(work));
        if !matches!(outcome, Ok(Ok(_))) {
            self.check_device()?;
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn check_device(&self) -> Result<(), Error> {
        if self.is_lost() { Err(Error::Lost) } else { Ok(()) }
    }
}
