//! The moodroom studio in a headset, through OpenXR.
