//! Losing the device on demand, so that tests can see play survive it. Only debug builds have this.

use std::{env, fs};

/// Destroys the device if the file that `GRIDCAST_LOSE_DEVICE` names holds the name of this step
/// of the frame. The file is removed, so that each writing of it is one loss.
pub fn lose_if_asked(device: &wgpu::Device, step: &str) {
    if let Some(path) = env::var_os("GRIDCAST_LOSE_DEVICE")
        && fs::read_to_string(&path).is_ok_and(|asked| asked == step)
        && fs::remove_file(&path).is_ok()
    {
        device.destroy();
    }
}
