//! Sorts a module's functions by name, which makes it smaller once it is compressed.
//!
//! `wasm-bindgen` writes functions in order of size, which scatters the copies of each generic one.
//! Side by side, they lie within the 32 KiB that gzip looks back over.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Naming,
    Parser, Payload, TypeRef,
};

/// Returns the module with its functions sorted, and without its names or other custom sections.
pub fn sort_functions(wasm: &[u8]) -> Result<Vec<u8>, Error> {
    let mut module = Module::new();
    Order::by_name(wasm)?.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

struct Order {
    /// The old position of each function that the module defines, in the new order.
    old_positions: Vec<usize>,
    /// The new index of each function. The imported ones come first, and stay where they are.
    new_indices: Vec<u32>,
}

impl Order {
    fn by_name(wasm: &[u8]) -> Result<Self, Error> {
        let (mut imported, mut defined) = (0, 0);
        let mut names = HashMap::new();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::FunctionSection(section) => defined = section.count() as usize,
                Payload::CustomSection(section) => names.extend(function_names(&section)?),
                _ => {}
            }
        }
        let mut old_positions = Vec::from_iter(0..defined);
        old_positions.sort_by_key(|position| names.get(&(imported + position)));
        let mut new_indices = Vec::from_iter(0..(imported + defined) as u32);
        for (new, old) in old_positions.iter().enumerate() {
            new_indices[imported + old] = (imported + new) as u32;
        }
        Ok(Self { old_positions, new_indices })
    }
}

/// Returns the index and the name of each function that a section names. The hash that ends a name
/// is left out, so that copies stay in order of size, with the most alike together.
fn function_names<'a>(section: &CustomSectionReader<'a>) -> Result<Vec<(usize, &'a str)>, Error> {
    let KnownCustom::Name(subsections) = section.as_known() else { return Ok(Vec::new()) };
    let mut names = Vec::new();
    for subsection in subsections {
        let Name::Function(namings) = subsection? else { continue };
        for naming in namings {
            let Naming { index, name } = naming?;
            names
                .push((index as usize, name.rsplit_once("::h").map_or(name, |(path, _hash)| path)));
        }
    }
    Ok(names)
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_indices[old as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &old in &self.old_positions {
            functions.function(types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for old in self.old_positions.clone() {
            self.parse_function_body(code, bodies[old].clone())?;
        }
        Ok(())
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader,
    ) -> Result<(), Error> {
        Ok(())
    }
}
