//! Music services and downloads.
