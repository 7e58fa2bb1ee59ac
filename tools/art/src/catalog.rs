//! The list of all pictures, and how each one's sheet is laid out.

use crate::enemies::{Action, COLOSSUS, HOUND, MAGUS, WARDEN};
use crate::picture::{Picture, Pose};
use crate::{arms, flats, font, pickups, sky, sprites, walls};

/// The directions in which copies of a picture must join without a seam.
#[derive(Clone, Copy, PartialEq)]
pub enum Tiling {
    Horizontal,
    Both,
    None,
}

/// How a picture is stored.
#[derive(Clone, Copy)]
pub enum Format {
    /// Few colours keep the file small and gather the shading into clean clusters.
    Png { max_colors: usize },
    /// This is for large, opaque pictures whose gradients a palette would break into bands. The
    /// coarser it is, from 1 up, the smaller the file and the more that sharp details ring.
    Jpeg { coarseness: usize },
}

/// One picture of the set.
pub struct Entry {
    pub name: &'static str,
    /// The section of `gridcast art`'s sheet that shows it.
    pub group: &'static str,
    pub frames: usize,
    pub views: usize,
    pub fps: Option<u32>,
    /// See [`Picture::zoom`].
    pub zoom: f32,
    pub format: Format,
    /// How much it mirrors, and how much waves distort that, from 0 to 1.
    pub reflect: f32,
    pub ripple: f32,
    /// Where the horizon lies, if it is a sky.
    pub horizon: Option<f32>,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the seam test reads it"))]
    pub tiling: Tiling,
    pub draw: Draw,
}

type Draw = fn(Pose) -> Picture;

const fn entry(name: &'static str, group: &'static str, tiling: Tiling, draw: Draw) -> Entry {
    Entry {
        name,
        group,
        frames: 1,
        views: 1,
        fps: None,
        zoom: 1.0,
        format: Format::Png { max_colors: 48 },
        reflect: 0.0,
        ripple: 0.0,
        horizon: None,
        tiling,
        draw,
    }
}

const fn wall(name: &'static str, draw: Draw) -> Entry {
    entry(name, "walls", Tiling::Horizontal, draw)
}

const fn flat(name: &'static str, draw: Draw) -> Entry {
    entry(name, "flats", Tiling::Both, draw)
}

/// One cell of a picture that covers several.
const fn piece(name: &'static str, draw: Draw) -> Entry {
    entry(name, "walls", Tiling::None, draw).colors(64)
}

const fn panorama(name: &'static str, coarseness: usize, draw: Draw) -> Entry {
    Entry {
        format: Format::Jpeg { coarseness },
        horizon: Some(sky::HORIZON),
        ..entry(name, "skies", Tiling::Horizontal, draw)
    }
}

const fn sprite(name: &'static str, draw: Draw) -> Entry {
    entry(name, "sprites", Tiling::None, draw).colors(80)
}

const fn pickup(name: &'static str, draw: Draw) -> Entry {
    entry(name, "pickups", Tiling::None, draw)
}

/// A sheet without a frame rate, whose frames the game picks.
const fn enemy(name: &'static str, frames: usize, draw: Draw) -> Entry {
    Entry { frames, ..entry(name, "enemies", Tiling::None, draw).colors(128) }
}

const fn weapon(name: &'static str, frames: usize, draw: Draw) -> Entry {
    Entry { group: "weapons", ..enemy(name, frames, draw) }
}

const fn glyphs(name: &'static str, frames: usize, draw: Draw) -> Entry {
    Entry { frames, ..entry(name, "fonts", Tiling::None, draw) }
}

impl Entry {
    const fn turning(self) -> Self {
        Self { views: 8, ..self }
    }

    const fn colors(self, max_colors: usize) -> Self {
        Self { format: Format::Png { max_colors }, ..self }
    }

    /// A sprite's zoom gives it at least the walls' texels to a cell, at the largest scale at which a
    /// built-in level shows it. `draw` must pass it on.
    const fn zoomed(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    const fn mirror(self, reflect: f32, ripple: f32) -> Self {
        Self { reflect, ripple, ..self }
    }

    const fn animated(self, frames: usize, fps: u32) -> Self {
        Self { frames, fps: Some(fps), ..self }
    }

    /// Draws all frames side by side, and all views one below the other.
    pub fn sheet(&self) -> Picture {
        let poses = (0..self.views).flat_map(|view| {
            (0..self.frames).map(move |frame| Pose::new(frame, self.frames, view, self.zoom))
        });
        Picture::sheet(&poses.map(self.draw).collect::<Vec<_>>(), self.frames)
    }
}

/// Every picture, in the order of the index.
pub const CATALOG: &[Entry] = &[
    wall("stone", |_| walls::stone().bake()),
    wall("brick", |_| walls::brick().bake()),
    wall("sandstone", |_| walls::sandstone().bake()),
    wall("moss", |_| walls::moss().bake()).colors(64),
    wall("wood", |_| walls::wood().bake()),
    wall("slate", |_| walls::slate().bake()),
    wall("copper", |_| walls::copper().bake()).colors(64),
    wall("marble", |_| walls::marble().bake()).colors(64),
    wall("banner", |_| walls::banner().bake()).colors(96),
    wall("niche", |_| walls::niche().bake()).colors(96),
    wall("window", |_| walls::window().bake()).colors(128),
    wall("bookshelf", |_| walls::bookshelf().bake()).colors(112),
    wall("runes", |pose| walls::runes(pose.phase).bake()).colors(96).animated(4, 4),
    wall("fountain", |pose| walls::fountain(pose.phase).bake()).colors(112).animated(4, 8),
    Entry { tiling: Tiling::Both, ..wall("limestone", |_| walls::limestone().bake()) },
    wall("lancet-head", |_| walls::lancet(0).bake()).colors(80),
    wall("lancet-foot", |_| walls::lancet(1).bake()).colors(80),
    piece("rose-1", |_| walls::rose(0).bake()),
    piece("rose-2", |_| walls::rose(1).bake()),
    piece("rose-3", |_| walls::rose(2).bake()),
    piece("rose-4", |_| walls::rose(3).bake()),
    piece("rose-5", |_| walls::rose(4).bake()),
    piece("rose-6", |_| walls::rose(5).bake()),
    piece("rose-7", |_| walls::rose(6).bake()),
    piece("rose-8", |_| walls::rose(7).bake()),
    piece("rose-9", |_| walls::rose(8).bake()),
    wall("timbered", |_| walls::timbered().bake()).colors(24),
    wall("casement", |_| walls::casement().bake()).colors(32),
    wall("door", |_| walls::door().bake()).colors(64),
    wall("door-brass", |_| walls::door_brass().bake()).colors(80),
    wall("door-gold", |_| walls::door_gold().bake()).colors(64),
    wall("door-silver", |_| walls::door_silver().bake()).colors(64),
    wall("exit", |_| walls::exit().bake()).colors(112),
    wall("switch", |_| walls::switch(false).bake()).colors(64),
    wall("switch-on", |_| walls::switch(true).bake()).colors(96),
    wall("gears", |_| walls::gears().bake()).colors(64),
    wall("boiler", |_| walls::boiler().bake()).colors(64),
    wall("jamb", |_| walls::jamb().bake()),
    wall("grate", |_| walls::grate().bake()),
    wall("fence", |_| walls::fence().bake()),
    wall("glass", |_| walls::glass().bake()).colors(64),
    wall("arch", |_| walls::arch().bake()).colors(64),
    flat("flagstone", |pose| flats::flagstone(pose.zoom).bake()).zoomed(2.0),
    flat("cobble", |pose| flats::cobble(pose.zoom).bake()).zoomed(2.0),
    flat("tiles", |_| flats::tiles().bake()).colors(64).mirror(0.2, 0.0),
    flat("planks", |_| flats::planks().bake()),
    flat("grass", |pose| flats::grass(pose.zoom).bake()).zoomed(2.0),
    flat("carpet", |_| flats::carpet().bake()),
    flat("water", |pose| flats::water(pose.phase)).colors(12).animated(6, 6).mirror(0.6, 0.5),
    flat("lava", |pose| flats::lava(pose.phase).bake()).colors(32).animated(6, 6),
    flat("teleporter", |pose| flats::teleporter(pose.phase).bake()).colors(64).animated(6, 10),
    flat("sigil", |pose| flats::sigil(pose.zoom).bake()).colors(80).zoomed(2.0),
    flat("plates", |_| flats::plates().bake()),
    flat("shingles", |_| flats::shingles().bake()).colors(32),
    flat("beams", |_| flats::beams().bake()),
    flat("coffers", |_| flats::coffers().bake()).colors(64),
    flat("vault", |_| flats::vault().bake()),
    // Ringing shows most around stars.
    panorama("sky", 1, |_| sky::night()),
    panorama("sky-day", 3, |_| sky::day()),
    sprite("brazier", |pose| sprites::brazier(pose.phase, pose.zoom)).animated(8, 12).zoomed(2.0),
    sprite("torch", |pose| sprites::torch(pose.phase, pose.zoom)).animated(8, 12).zoomed(2.0),
    sprite("lantern", |_| sprites::lantern()),
    sprite("chandelier", |_| sprites::chandelier()),
    sprite("pillar", |pose| sprites::pillar(pose.zoom)).zoomed(2.0),
    sprite("barrel", |pose| sprites::barrel(pose.zoom)).zoomed(2.0),
    sprite("urn", |pose| sprites::urn(pose.zoom)).zoomed(2.0),
    sprite("tree", |pose| sprites::tree(pose.zoom)).colors(40).zoomed(3.0),
    sprite("cherry", |pose| sprites::cherry(pose.zoom)).colors(40).zoomed(3.0),
    sprite("cypress", |pose| sprites::cypress(pose.zoom)).colors(32).zoomed(2.5),
    sprite("fern", |pose| sprites::fern(pose.zoom)).colors(24).zoomed(2.0),
    sprite("crystal", |pose| sprites::crystal(pose.zoom)).zoomed(2.0),
    sprite("orrery", |pose| sprites::orrery(pose.phase, pose.zoom))
        .colors(56)
        .animated(16, 8)
        .zoomed(2.25),
    sprite("wisp", |pose| sprites::wisp(pose.phase, pose.zoom)).animated(8, 10).zoomed(2.0),
    sprite("fireball", |pose| sprites::fireball(pose.phase, pose.zoom)).animated(6, 15).zoomed(2.0),
    sprite("sentinel", |pose| sprites::sentinel(pose.yaw_radians)).colors(128).turning(),
    enemy("warden-walk", 4, |pose| WARDEN.walking(pose)).turning(),
    enemy("warden-attack", 3, |pose| WARDEN.acting(Action::ATTACK[pose.frame])),
    enemy("warden-pain", 1, |_| WARDEN.acting(Action::Flinch)),
    enemy("warden-die", 4, |pose| WARDEN.acting(Action::DEATH[pose.frame])),
    enemy("hound-walk", 4, |pose| HOUND.walking(pose)).turning(),
    enemy("hound-attack", 3, |pose| HOUND.acting(Action::ATTACK[pose.frame])),
    enemy("hound-pain", 1, |_| HOUND.acting(Action::Flinch)),
    enemy("hound-die", 4, |pose| HOUND.acting(Action::DEATH[pose.frame])),
    enemy("magus-walk", 4, |pose| MAGUS.walking(pose)).turning(),
    enemy("magus-attack", 3, |pose| MAGUS.acting(Action::ATTACK[pose.frame])),
    enemy("magus-pain", 1, |_| MAGUS.acting(Action::Flinch)),
    enemy("magus-die", 4, |pose| MAGUS.acting(Action::DEATH[pose.frame])),
    enemy("colossus-walk", 4, |pose| COLOSSUS.walking(pose)),
    enemy("colossus-attack", 3, |pose| COLOSSUS.acting(Action::ATTACK[pose.frame])),
    enemy("colossus-pain", 1, |_| COLOSSUS.acting(Action::Flinch)),
    enemy("colossus-die", 4, |pose| COLOSSUS.acting(Action::DEATH[pose.frame])),
    weapon("weapon-1", 5, arms::wielded::dagger).colors(128).zoomed(2.0),
    weapon("weapon-2", 5, arms::wielded::pistol).colors(128).zoomed(2.0),
    weapon("weapon-3", 5, arms::wielded::repeater).colors(128).zoomed(2.0),
    weapon("weapon-4", 5, arms::wielded::cannon).colors(128).zoomed(2.0),
    pickup("bread", |_| pickups::bread()),
    pickup("tonic", |_| pickups::tonic()),
    pickup("elixir", |_| pickups::elixir()),
    pickup("charges", |_| pickups::charges()),
    pickup("repeater", |_| pickups::repeater()),
    pickup("cannon", |_| pickups::cannon()),
    pickup("coins", |_| pickups::coins()),
    pickup("goblet", |_| pickups::goblet()),
    pickup("casket", |_| pickups::casket()),
    pickup("crown", |_| pickups::crown()),
    pickup("gold-key", |pose| pickups::gold_key(pose.zoom)).zoomed(2.0),
    pickup("silver-key", |pose| pickups::silver_key(pose.zoom)).zoomed(2.0),
    pickup("star", |_| pickups::star()),
    glyphs("font", font::ASCII_COUNT, font::ascii),
    glyphs("font-extended", font::EXTENDED_COUNT, font::extended),
];

/// Looks a picture up by name; the error lists the names there are.
pub fn find(name: &str) -> Result<&'static Entry, String> {
    CATALOG.iter().find(|entry| entry.name == name).ok_or_else(|| {
        let names: Vec<_> = CATALOG.iter().map(|entry| entry.name).collect();
        format!("no picture is called `{name}`; there are: {}", names.join(", "))
    })
}
