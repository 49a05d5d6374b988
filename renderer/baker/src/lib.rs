//! Path-traces a scene into lightmaps and probes, on the CPU.
