//! How freed memory goes back to the system.

/// The system's allocator may keep hundreds of megabytes that a bake has freed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Call it before any thread starts.
pub fn tune() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    keep_the_drivers_scratch();
}

/// A software driver takes megabytes from glibc for each pass. Given back after each, they would be faulted in anew.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn keep_the_drivers_scratch() {
    const BYTES: i32 = 16 << 20;
    // SAFETY: it takes no pointer, and no other thread is allocating yet.
    unsafe { libc::mallopt(libc::M_TRIM_THRESHOLD, BYTES) };
}
