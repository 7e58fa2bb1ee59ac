//! Molten rock, which wells up between rafts of dark crust.

use crate::color::{FIRE, Ramp};
use crate::math::{dome, smoothstep, terrace, wave};
use crate::noise::{noise, random};
use crate::paint::{Surface, Texel};

const CRUST: Ramp = Ramp(&[0x241820, 0x3c2428, 0x5c2c28, 0x902c1c]);
/// How far in from its shore a raft is still red with heat.
const EMBER_TEXELS: f32 = 4.5;

pub fn lava(phase: f32) -> Surface {
    Surface::from_fn(|p| {
        let raft = noise(4, 4, 131).region(p + noise(7, 7, 132).drift(p) * 4.0);
        let channel_texels = 3.4 + noise(3, 3, 133).smooth(p) * 2.6 + random(raft.id, 0) * 1.5;
        let ashore = raft.inset - channel_texels;
        if ashore < 0.0 {
            // Only the melt moves. A crust that keeps still costs the file just one frame.
            let surge = wave(noise(3, 3, 134).smooth(p) * 1.3 - phase);
            let heat = smoothstep(0.5, -5.0, ashore) * (0.6 + surge * 0.2) + surge * 0.06;
            return Texel::glowing(FIRE.at(terrace(0.14 + heat, 8.0)), 0.0);
        }
        let clinker = noise(12, 12, 135).region(p);
        let fissure = smoothstep(1.2, 0.0, clinker.inset) * smoothstep(11.0, 0.0, ashore);
        let ember = terrace(smoothstep(EMBER_TEXELS, -0.5, ashore).max(fissure), 4.0);
        let tone = 0.15 + terrace(random(clinker.id, 0), 2.0) * 0.2 + ember * 0.7;
        let height = dome(3.0 - ashore.min(3.0), 3.0) * 0.5 + clinker.inset.min(2.0) * 0.45;
        Texel { glow: 0.3 + ember * 0.7, ..Texel::matte(CRUST.at(tone), height) }
    })
}
