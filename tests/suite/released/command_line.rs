//! Each released command, flag and value is still accepted, and each JSON field is still printed.
//!
//! The lists are `released-arguments.txt` and `released-json.txt` in `tests/fixtures`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use libtest_mimic::Trial;
use serde_json::Value;

use super::fixture;
use crate::cli::{TestDir, needs_samples, samples_folder};
use crate::harness::{Missing, assert_checked, trial};
use crate::parity::needs_adapter;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![each_argument_is_accepted, asking_for_help_hides_no_bad_argument];
    for report in Report::all() {
        let name = format!("released::command_line::json_fields::{}", report.name);
        trials.push(trial(name, report.need, move || report.assert_fields_are_printed()));
    }
    trials
}

/// Returns the lines of a fixture, but for blank lines and comments.
fn lines_of(name: &str) -> Vec<String> {
    let text = fs::read_to_string(fixture(name)).unwrap();
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(Into::into).collect()
}

/// Returns whether the program parses an argument. A final `--help` keeps the command from running.
fn is_accepted(dir: &TestDir, command: &str, argument: &str) -> bool {
    let output = dir.command(&format!("{command} {argument} --help")).output().unwrap();
    // A command that is unknown would be taken for the name of a level, and get the general help.
    let help = String::from_utf8_lossy(&output.stdout).replace("gridcast.exe", "gridcast");
    output.status.success() && help.contains(&format!("Usage: gridcast {command}"))
}

fn each_argument_is_accepted() {
    let dir = TestDir::new();
    let mut checked = 0;
    for line in lines_of("released-arguments.txt") {
        let (commands, usage) = line.split_once(": ").unwrap();
        // With `=`, a value cannot be taken for the name of a level.
        let arguments: Vec<String> = match usage.split_once(' ') {
            Some((flag, values)) => values.split(' ').map(|it| format!("{flag}={it}")).collect(),
            None => vec![usage.to_owned()],
        };
        for command in commands.split(' ').map(|word| word.trim_start_matches('.')) {
            for argument in &arguments {
                assert!(is_accepted(&dir, command, argument), "gridcast {command} {argument}");
                checked += 1;
            }
        }
    }
    assert_checked(checked, 300, "arguments");
    for flag in ["-h", "--help", "help", "help render", "-V", "--version"] {
        assert!(dir.run(flag, 0).stdout.contains("gridcast"), "gridcast {flag}");
    }
}

fn asking_for_help_hides_no_bad_argument() {
    let dir = TestDir::new();
    for (command, argument) in [
        ("paint", ""),
        ("render", "--colour=red"),
        ("render", "--filter=cubic"),
        ("render", "--fov=151"),
        ("render", "--size"),
        ("info", "--json=yes"),
        ("adapters", "a.txt"),
        ("completions", "dash"),
    ] {
        assert!(!is_accepted(&dir, command, argument), "gridcast {command} {argument}");
    }
}

/// A command that prints JSON, and what the released version printed for it.
struct Report {
    name: String,
    need: fn() -> Result<(), Missing>,
    arguments: String,
    /// Lines of the form `TYPES: PATH PATH ...`.
    field_lines: Vec<String>,
}

impl Report {
    fn all() -> Vec<Self> {
        let mut reports: Vec<Self> = Vec::new();
        for line in lines_of("released-json.txt") {
            if let Some(field_line) = line.strip_prefix("    ") {
                reports.last_mut().unwrap().field_lines.push(field_line.to_owned());
                continue;
            }
            let (heading, arguments) = line.split_once(": ").unwrap();
            let (name, need): (_, fn() -> _) = match heading.split_once(" needs ") {
                None => (heading, || Ok(())),
                Some((name, "adapter")) => (name, needs_adapter),
                Some((name, "samples")) => (name, needs_samples),
                Some((_, other)) => panic!("no need is called {other}"),
            };
            let arguments = arguments.to_owned();
            reports.push(Self { name: name.to_owned(), need, arguments, field_lines: Vec::new() });
        }
        reports
    }

    fn assert_fields_are_printed(&self) {
        let dir = TestDir::new();
        dir.write("open.txt", "#E...\n");
        fs::copy(fixture("gatehouse.demo"), dir.path("gatehouse.demo")).unwrap();
        let mut arguments = self.arguments.clone();
        if arguments.contains("SAMPLES") {
            let folder = fs::canonicalize(samples_folder().unwrap()).unwrap();
            let quoted = shlex::try_quote(folder.to_str().unwrap()).unwrap();
            arguments = arguments.replace("SAMPLES", &quoted);
        }
        let mut printed = BTreeMap::new();
        collect_types(&dir.json(&arguments), "", &mut printed);

        assert_checked(self.field_lines.len(), 1, "lines of fields");
        for line in &self.field_lines {
            let (released_types, paths) = line.split_once(": ").unwrap();
            let released_types: BTreeSet<&str> = released_types.split(" or ").collect();
            for path in paths.split(' ') {
                let types = printed.get(path).unwrap_or_else(|| panic!("`{path}` is missing"));
                assert!(types.is_subset(&released_types), "`{path}` has become {types:?}");
            }
        }
    }
}

/// Records the type of a value under its path, such as `.rows[].size`, and those of all its parts.
fn collect_types(value: &Value, path: &str, types: &mut BTreeMap<String, BTreeSet<&str>>) {
    let name = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(elements) => {
            for element in elements {
                collect_types(element, &format!("{path}[]"), types);
            }
            "array"
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                collect_types(field, &format!("{path}.{key}"), types);
            }
            "object"
        }
    };
    types.entry(path.to_owned()).or_default().insert(name);
}
