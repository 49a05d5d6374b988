//! Video frames to a texture, and a chroma keyer that needs no settings.
