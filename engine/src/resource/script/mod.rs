//! The registration script.
