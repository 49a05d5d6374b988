//! The moodroom experience, independent of any window or headset.
