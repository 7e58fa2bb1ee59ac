//! A game's opening and closing texts, which are shown a page at a time while the game waits.

use std::collections::VecDeque;

use super::hints::Wording;
use super::panel::{CENTRE, GOLD, Line, Panel, Style, TEXT, wrapped};

/// A page of this size fits the smallest window that has large text, with its title and its prompt.
const PAGE_COLUMNS: usize = 48;
const PAGE_LINES: usize = 10;

#[derive(Debug)]
pub struct Reading {
    title: String,
    /// The pages that have not been turned yet, of which there is at least one.
    pages: VecDeque<String>,
}

impl Reading {
    /// A blank line in `text` ends a paragraph, and any other line break is only a space. Returns
    /// `None` if there is nothing to read.
    pub fn new(title: &str, text: &str) -> Option<Self> {
        let lines = Vec::from_iter(text.lines().map(str::trim));
        let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
        let mut pages = VecDeque::new();
        let mut room = 0;
        for paragraph in paragraphs {
            let lines = Vec::from_iter(wrapped(&paragraph.join(" "), TEXT, PAGE_COLUMNS));
            for part in lines.chunks(PAGE_LINES) {
                let text = String::from_iter(part.iter().map(|line| line.text.as_str()));
                match pages.back_mut().filter(|_| part.len() < room) {
                    Some(page) => *page = format!("{page}\n \n{text}"),
                    None => {
                        pages.push_back(text);
                        room = PAGE_LINES + 1;
                    }
                }
                room -= part.len() + 1;
            }
        }
        (!pages.is_empty()).then(|| Self { title: title.to_owned(), pages })
    }

    /// Returns the rest, if that was not the last page.
    pub fn turned(mut self) -> Option<Self> {
        self.pages.pop_front();
        (!self.pages.is_empty()).then_some(self)
    }

    pub fn panel(&self, wording: Wording, columns: usize) -> Panel {
        let columns = columns.min(PAGE_COLUMNS);
        let style =
            if 2 * self.title.chars().count() <= columns { Style::Title } else { Style::Centred };
        let title = Line::new(&self.title, GOLD, style).with_height(3.0);
        let prompt = wording.to(if self.pages.len() > 1 { "read on" } else { "go on" });
        let text = wrapped(&self.pages[0], TEXT, columns);
        Panel::new(
            CENTRE,
            std::iter::once(title).chain(text).chain([Line::hint(prompt).with_height(2.0)]),
        )
    }
}
