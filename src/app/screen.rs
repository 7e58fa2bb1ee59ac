//! What lies over the scene: the panels of text, and the overlay that a frame is planned with.

use super::bindings::Action;
use super::hints::{Device, Wording};
use super::panel::{ABOVE_CENTRE, BELOW_CENTRE, GOLD, Line, Panel, Room, Style, TEXT, wrapped};
use super::{App, OverlayArt, automap, font, hud};
use crate::game::Outcome;
use crate::render::{Layout, Overlay, Picture, Plan, Settings, Shading, Size};
use crate::world::Camera;

impl App {
    /// The text over the picture, from back to front.
    pub fn panels(&self, room: Room) -> Vec<Panel> {
        let (game, wording) = (&self.campaign.game, self.wording());
        let mut panels = Vec::new();
        if self.hud.shows_times {
            panels.push(self.hud.times_panel(self.aids.lines(game, &self.preferences.keys)));
        }
        let mut lasting =
            Vec::from_iter(self.caption().iter().flat_map(|it| wrapped(it, GOLD, room.columns)));
        if let Some(menu) = &self.menu {
            panels.push(menu.panel(self.menu_layout(room)));
        } else if let Some(reading) = &self.reading {
            return std::iter::once(reading.panel(wording, room.columns))
                .chain(self.hud.error_panel(room.columns))
                .collect();
        } else {
            panels.extend(hud::status(game, &self.art).into_iter().flatten());
            panels.extend(self.guidance(room));
            lasting.extend(hud::boss_lines(game, room));
        }
        panels.extend(self.hud.message_panel(lasting, room.columns));
        panels.extend(self.hud.error_panel(room.columns));
        panels
    }

    /// Returns the panels as the present frame shows them.
    pub fn shown_panels(&self) -> Vec<Panel> {
        self.panels(font::room(self.text_size()))
    }

    /// Returns what tells the player how to go on: the tally, the map's legend, or a hint and a prompt.
    fn guidance(&self, room: Room) -> Vec<Panel> {
        let (game, wording) = (&self.campaign.game, self.wording());
        if let Some(Outcome::Left { .. }) = game.outcome() {
            let has_next_level = self.campaign.next_level().is_some();
            return vec![hud::level_tally(game, has_next_level, wording.to("go on"), room)];
        }
        if self.shows_map {
            let how_to_zoom = match self.device {
                Device::Touch => "Weapon zooms".into(),
                _ => {
                    format!("{} {} zoom", wording.key(Action::ZoomOut), wording.key(Action::ZoomIn))
                }
            };
            return vec![automap::legend(game, how_to_zoom)];
        }
        if !self.is_fighting() {
            return Vec::new();
        }
        let centred = |anchor, text: String| {
            let lines = wrapped(&text, TEXT, room.columns);
            Panel::new(
                anchor,
                lines.map(|line| Line::new(line.text.trim_end(), TEXT, Style::Centred)),
            )
        };
        let hint = self
            .hints
            .next(wording, game.weapon(1.0).is_some())
            .map(|it| centred(ABOVE_CENTRE, it));
        hint.into_iter().chain(wording.prompt(game).map(|it| centred(BELOW_CENTRE, it))).collect()
    }

    /// Says what a debug view shows and how to leave it. An explorer's views need no caption, since they
    /// are what one explores for, and should be the very frames that `render` draws.
    fn caption(&self) -> Option<String> {
        let Settings { layout, shading, .. } = self.settings;
        let (what, action) = match layout {
            _ if self.shows_difference => {
                ("Pixels that differ from the reference; black is none".into(), Action::Difference)
            }
            _ if self.campaign.game.inventory().is_none() || self.campaign.is_replay() => {
                return None;
            }
            Layout::Map | Layout::Split => ("The map and its rays".into(), Action::View),
            _ if shading != Shading::Textured && !self.is_textual => {
                (format!("Shading: {shading}"), Action::Shading)
            }
            _ => return None,
        };
        Some(format!("{what} ({} changes it)", self.preferences.keys.first_key(action)))
    }

    pub fn plan(&mut self) -> Plan<'_> {
        self.update_art();
        let preferences = &self.preferences;
        let (filter, lighting, fov_deg) =
            (preferences.filter, preferences.lighting, preferences.fov_deg);
        self.settings = Settings { filter, lighting, fov_deg, ..self.settings };
        let camera = self.camera();
        let pictures = self.overlay(&camera);
        let overlay = Overlay { pictures: &pictures, atlas: Some(&self.art.atlas) };
        let plan =
            self.setup.plan_with(self.campaign.game.scene(), &camera, &self.settings, overlay);
        if self.hud.shows_times {
            self.aids.aimed_at = plan.pick(plan.scene_width() / 2, self.settings.size.height() / 2);
        }
        plan
    }

    /// If the difference from the reference is to be shown, returns the text to lay over that. The
    /// frame's own text is the same on every backend, so in the difference it is black.
    #[cfg(feature = "cli")]
    pub fn text_over_difference(&self) -> Option<crate::render::HudLayer> {
        let size = self.settings.size;
        self.shows_difference
            .then(|| self.art.font.layer(&self.panels_in_frame(), size, &self.art.atlas))
    }

    pub(super) fn overlay(&self, camera: &Camera) -> Vec<Picture> {
        let game = &self.campaign.game;
        let size = self.settings.size;
        let OverlayArt { font, effects, .. } = &self.art;
        let mut pictures = Vec::new();
        if let Some(effects) = effects.as_ref().filter(|_| !self.is_at_title()) {
            let is_alive = game.outcome() != Some(Outcome::Died);
            let weapon = game.weapon(self.fraction());
            effects.draw(camera, &self.settings, is_alive, weapon, font, &mut pictures);
        }
        if self.shows_map {
            automap::draw(game, camera, self.map_zoom, size, font, &mut pictures);
        }
        for panel in self.panels_in_frame() {
            font.draw(&panel, size, &mut pictures);
        }
        pictures
    }

    /// Returns the panels, unless the front end writes them or lays them over the frame.
    fn panels_in_frame(&self) -> Vec<Panel> {
        let is_in_frame = !self.is_textual && self.scaling.hud_size().is_none();
        if is_in_frame { self.shown_panels() } else { Vec::new() }
    }

    /// The size of the picture that text is drawn in.
    pub(super) fn text_size(&self) -> Size {
        self.scaling.hud_size().unwrap_or(self.settings.size)
    }

    fn wording(&self) -> Wording<'_> {
        Wording { keys: &self.preferences.keys, device: self.device, is_textual: self.is_textual }
    }
}
