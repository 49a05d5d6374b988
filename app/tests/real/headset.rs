//! `moodroom run --xr` against a real OpenXR runtime with a scripted headset.
#![cfg(target_arch = "x86_64")]

mod losses;
mod monado;
mod optics;
mod rig;
mod studio;
