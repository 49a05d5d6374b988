//! Brushes and strokes that paint on any mesh.
