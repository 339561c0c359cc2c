//! Clip lengths from Granny2 files (docs/gr2.md).
