//! Names and strings, each stored once. As in Python 2, they are bytes.

use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

#[derive(Default)]
pub struct Symbols(IndexSet<Rc<[u8]>, RandomState>);

impl Symbols {
    pub fn intern(&mut self, bytes: impl AsRef<[u8]>) -> Symbol {
        let bytes = bytes.as_ref();
        Symbol(
            self.0
                .get_index_of(bytes)
                .unwrap_or_else(|| self.0.insert_full(bytes.into()).0) as u32,
        )
    }

    pub fn bytes(&self, symbol: Symbol) -> Rc<[u8]> {
        self.0[symbol.0 as usize].clone()
    }

    pub fn text(&self, symbol: Symbol) -> String {
        encoding_rs::EUC_KR
            .decode_without_bom_handling(&self.0[symbol.0 as usize])
            .0
            .into_owned()
    }
}
