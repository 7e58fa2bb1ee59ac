//! What an enemy can be seen doing.

use crate::math::wave;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Walk { phase: f32 },
    WindUp,
    Aim,
    Strike,
    Flinch,
    Stagger,
    Buckle,
    Topple,
    Wreck,
}

impl Action {
    pub const ATTACK: [Self; 3] = [Self::WindUp, Self::Aim, Self::Strike];
    pub const DEATH: [Self; 4] = [Self::Stagger, Self::Buckle, Self::Topple, Self::Wreck];

    /// How far the walk is through its loop; 0 when not walking.
    pub fn phase(self) -> f32 {
        match self {
            Self::Walk { phase } => phase,
            _ => 0.0,
        }
    }

    /// From 1 with the right foot ahead to -1 with the left.
    pub fn stride(self) -> f32 {
        wave(self.phase())
    }

    /// Whether it has fallen far enough to drop what it holds.
    pub fn is_down(self) -> bool {
        matches!(self, Self::Topple | Self::Wreck)
    }
}
