//! The menu as a widget: a stack of pages, the cursor on each, and the panel that shows the top one.
//! What the pages hold is in `pages`, and what their items do is in `menu_commands`.

use std::time::Duration;

use glam::DVec2;

use super::bindings::Action;
use super::panel::{CENTRE, FAINT, GOLD, Icon, Line, Panel, Room, Style, TEXT, justified, wrapped};
use super::preferences::Setting;
use super::saves::Slot;
use crate::world::Difficulty;

/// The width of every page in characters, where there is room for it.
const COLUMNS: usize = 36;
/// The most lines under the rows that describe the selected one.
const NOTE_LINES: usize = 3;
/// The lines that the title and the gap under it take.
const TITLE_LINES: f64 = 2.5;
/// The lines that a save's picture takes.
const PICTURE_LINES: f64 = 4.0;
/// The height of a row for a finger, in lines.
const TOUCH_ROW_LINES: f64 = 1.6;
/// A click that follows another within this time and distance, in parts of the frame, is the second
/// of a double click.
const DOUBLE_CLICK: (Duration, f64) = (Duration::from_millis(400), 0.02);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Title,
    Paused,
    Died,
    /// The totals of an episode that has been won.
    End,
    /// The episodes of a game, or the maps of a file.
    Starts,
    /// The difficulties, for one of the starts if there are several.
    Difficulties(Option<usize>),
    Load,
    Save,
    /// It asks before a save is replaced.
    Replace(Slot),
    Settings,
    Keys,
    /// It waits for the key that an action is to have.
    Binding(Action),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Resume,
    Open(Page),
    Back,
    Save(Slot),
    Load(Slot),
    Restart,
    Start(Option<usize>, Difficulty),
    Change(Setting),
    ResetKeys,
    Quit,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub item: Item,
    pub label: String,
    /// It stands at the right end of the row.
    pub value: String,
    /// These two describe the row while it is selected.
    pub note: String,
    pub picture: Option<Icon>,
}

impl Row {
    pub fn new(item: Item, label: impl Into<String>) -> Self {
        Self { item, label: label.into(), value: String::new(), note: String::new(), picture: None }
    }

    pub fn with_value(self, value: impl Into<String>) -> Self {
        Self { value: value.into(), ..self }
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }
}

/// What a page shows.
#[derive(Debug, Default)]
pub struct Contents {
    pub title: String,
    /// Pairs of a label and a value, between the title and the rows.
    pub head: Vec<(String, String)>,
    /// There is at least one.
    pub rows: Vec<Row>,
    /// The row that the cursor starts on.
    pub usual: usize,
}

/// The part of a menu that is under the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Row(usize),
    /// The arrow that lowers the setting in a row.
    Less(usize),
    /// The line that leads to the rows which did not fit, the first of which is this.
    More(usize),
}

/// How a menu is to be laid out.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub room: Room,
    pub is_for_touch: bool,
}

#[derive(Debug)]
pub struct Menu {
    pub page: Page,
    contents: Contents,
    selected: usize,
    /// The pages under this one, each with its cursor.
    below: Vec<(Page, usize)>,
    /// Where the last click was, and how long ago, if it opened this page.
    pub opening_click: Option<(DVec2, Duration)>,
}

impl Menu {
    pub fn new(page: Page, contents: Contents) -> Self {
        Self { page, selected: contents.usual, contents, below: Vec::new(), opening_click: None }
    }

    pub fn push(&mut self, page: Page, contents: Contents) {
        self.below.push((self.page, self.selected));
        (self.page, self.selected, self.contents) = (page, contents.usual, contents);
    }

    /// Goes back to the page below, whose contents must then be [renewed](Self::renew). Returns false
    /// if there is none.
    pub fn pop(&mut self) -> bool {
        self.below.pop().map(|below| (self.page, self.selected) = below).is_some()
    }

    /// Replaces the contents of the page, and keeps the cursor.
    pub fn renew(&mut self, contents: Contents) {
        self.selected = self.selected.min(contents.rows.len() - 1);
        self.contents = contents;
    }

    pub fn selected(&self) -> Item {
        self.contents.rows[self.selected].item
    }

    pub fn select(&mut self, row: usize) {
        self.selected = row;
    }

    pub fn step(&mut self, is_down: bool) {
        let count = self.contents.rows.len();
        self.selected = (self.selected + if is_down { 1 } else { count - 1 }) % count;
    }

    /// Whether a click here would be the second of a double click, which was not meant for this page.
    pub fn is_second_click(&self, position: DVec2) -> bool {
        let (time, distance) = DOUBLE_CLICK;
        self.opening_click
            .is_some_and(|(first, ago)| ago < time && first.distance(position) < distance)
    }

    /// Returns what is at a line and a column of the panel.
    pub fn target_at(&self, layout: Layout, line: usize, column: usize) -> Option<Target> {
        let (text, target) = self.lines(layout).into_iter().nth(line)?;
        let Target::Row(row) = target? else { return target };
        // The left half of a setting's value lowers it, since the arrow alone is a small target.
        let [less, more] = ['<', '>']
            .map(|arrow| Vec::from_iter(text.text.chars()).iter().rposition(|&it| it == arrow));
        let is_setting = matches!(self.contents.rows[row].item, Item::Change(_));
        let lowers = less.zip(more).is_some_and(|(less, more)| {
            (less.saturating_sub(2)..(less + more) / 2).contains(&column)
        });
        Some(if is_setting && lowers { Target::Less(row) } else { Target::Row(row) })
    }

    pub fn panel(&self, layout: Layout) -> Panel {
        Panel::new(CENTRE, self.lines(layout).into_iter().map(|(line, _)| line))
    }

    /// Lays the page out. Rows that do not fit go on further sheets, which are all of one size, so the
    /// panel never changes under the pointer.
    fn lines(&self, Layout { room, is_for_touch }: Layout) -> Vec<(Line, Option<Target>)> {
        let Contents { title, head, rows, .. } = &self.contents;
        let columns = room.columns.min(COLUMNS);
        let row_lines = if is_for_touch { TOUCH_ROW_LINES } else { 1.0 };
        let mut foot = self.foot(columns);
        let foot_lines: f64 = foot.iter().map(|line| line.height.max(1.0)).sum();
        let mut free_lines = room.lines as f64 - TITLE_LINES - head.len() as f64;
        if free_lines - foot_lines < 3.0 * row_lines {
            foot.clear();
        } else {
            free_lines -= foot_lines;
        }
        let fitting = (free_lines / row_lines) as usize;
        let per_sheet =
            if rows.len() <= fitting { rows.len() } else { fitting.saturating_sub(1).max(1) };
        let first = self.selected / per_sheet * per_sheet;

        let style =
            if 2 * title.chars().count() <= columns { Style::Title } else { Style::Centred };
        let title = Line::new(justified(title, "", columns).trim_end(), GOLD, style)
            .with_height(TITLE_LINES);
        let head = head.iter().map(|(label, value)| {
            Line::plain(format!("  {} ", justified(label, value, columns.saturating_sub(3))))
        });
        let mut lines = Vec::from_iter(std::iter::once(title).chain(head).map(|line| (line, None)));
        lines.extend((first..first + per_sheet).map(|index| {
            let Some(Row { label, value, .. }) = rows.get(index) else {
                return (Line::plain("").with_height(row_lines), None);
            };
            // The cursor takes two columns on the left, and a space one on the right.
            let text = justified(label, value, columns.saturating_sub(3));
            let line = if index == self.selected {
                Line::new(format!("> {text} "), GOLD, Style::Selected)
            } else {
                Line::plain(format!("  {text} "))
            };
            (line.with_height(row_lines), Some(Target::Row(index)))
        }));
        if per_sheet < rows.len() {
            let more =
                format!("More ({} of {})", first / per_sheet + 1, rows.len().div_ceil(per_sheet));
            let next = Some(first + per_sheet).filter(|&next| next < rows.len()).unwrap_or(0);
            lines.push((Line::hint(more).with_height(row_lines), Some(Target::More(next))));
        }
        lines.extend(foot.into_iter().map(|line| (line, None)));
        lines
    }

    /// Returns the picture and the note of the selected row, with room for those of any other.
    fn foot(&self, columns: usize) -> Vec<Line> {
        let (rows, selected) = (&self.contents.rows, &self.contents.rows[self.selected]);
        let mut lines = Vec::new();
        if rows.iter().any(|row| row.picture.is_some()) {
            let line = Line::new("", TEXT, Style::Centred).with_icon(selected.picture);
            lines.push(line.with_height(PICTURE_LINES));
        }
        let lines_of = |row: &Row| Vec::from_iter(wrapped(&row.note, FAINT, columns));
        let most = rows.iter().map(|row| lines_of(row).len()).max().unwrap_or(0).min(NOTE_LINES);
        let note = lines_of(selected).into_iter().map(|line| Line::hint(line.text.trim_end()));
        lines.extend(note.chain(std::iter::repeat(Line::hint(""))).take(most));
        lines
    }
}
