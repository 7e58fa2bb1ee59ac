//! The benchmarks of `cargo bench`. A word after `--` selects a group: `stages`, `rival`, `finding`, `growth`,
//! `heights`, `light` or `play`.

mod finding;
mod growth;
mod heights;
mod light;
#[path = "../../tests/suite/oracle/ray.rs"]
mod oracle;
mod play;
mod rival;
mod stages;
mod timing;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .configure_from_args();
    for group in
        [stages::run, rival::run, finding::run, growth::run, heights::run, light::run, play::run]
    {
        group(&mut criterion);
    }
    criterion.final_summary();
}
