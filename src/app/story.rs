//! A game's opening and closing texts, which are shown a page at a time while the game waits.

use std::collections::VecDeque;

use super::panel::{CENTRE, Line, Panel, TEXT, wrapped};

/// A page of this size fits a terminal of 80x24, with its title and its prompt.
const PAGE_COLUMNS: usize = 48;
const PAGE_LINES: usize = 12;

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

    /// `key` names the key that turns the page.
    pub fn panel(&self, key: &str, columns: usize) -> Panel {
        let head = [Line::title(&self.title), Line::plain("")];
        let text = wrapped(&self.pages[0], TEXT, columns.min(PAGE_COLUMNS));
        let what = if self.pages.len() > 1 { "read on" } else { "go on" };
        let foot = [Line::plain(""), Line::hint(format!("Press {key} to {what}"))];
        Panel::new(CENTRE, head.into_iter().chain(text).chain(foot))
    }
}
