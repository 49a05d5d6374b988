//! Reads the emotion of a picture.
