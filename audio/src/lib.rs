//! A music player with a built-in composer.
