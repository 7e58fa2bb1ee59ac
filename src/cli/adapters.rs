//! `gridcast adapters`.

use serde_json::{Value, json};
use wgpu::AdapterInfo;

use super::{Failure, print};
use crate::adapters::{NO_ADAPTER, headless_instance, select};
use crate::render::gpu::{describe, is_software};

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let adapters = select(&headless_instance(), None).map_err(Failure::Input)?;
    if adapters.is_empty() {
        log::warn!("{NO_ADAPTER}");
    }
    let mut infos = adapters.iter().map(wgpu::Adapter::get_info).enumerate();
    if args.json {
        let entries = infos.map(|(index, info)| {
            let mut entry = to_json(&info);
            entry["index"] = index.into();
            entry
        });
        return print(json!({ "adapters": entries.collect::<Vec<_>>() }));
    }
    infos.try_for_each(|(index, info)| {
        print(format!("{index}  {}, {}", describe(&info), driver(&info)))
    })
}

pub fn to_json(info: &AdapterInfo) -> Value {
    json!({
        "name": info.name,
        "api": format!("{:?}", info.backend),
        "driver": driver(info),
        "software": is_software(info),
    })
}

pub fn driver(info: &AdapterInfo) -> String {
    format!("{} {}", info.driver, info.driver_info).trim().to_owned()
}
