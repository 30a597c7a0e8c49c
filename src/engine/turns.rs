//! How often the solver took each of its less usual paths. Tests make sure that they got this far.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug)]
pub(super) enum Turn {
    NewMask,
    /// A method had to give way.
    Stuck,
    /// The block methods marked a sample with larger parts from the first heaps of a limited history.
    LargerParts,
    LearnedPart,
    /// The kept splits decided a heap that their hunt did not.
    DeeperHunt,
    /// Near splits reached all the values that a lap of the taps had shown to be absent.
    ComparedAgain,
    /// A thread had several groups of a block, and marked their sample in pieces.
    LongBlock,
    /// Blanks were met so often that the filters of narrow values check their heads.
    CheckedHeads,
    SiftedBlock,
    WiderSieve,
    HeapInRows,
    Rollback,
    /// A strip's far taps outlasted a rollback, were offered to other threads, or had thick sheets.
    KeptStrip,
    SharedStrip,
    ThickStrip,
    WideGroup,
    ExtraBand,
    LearnedCover,
    /// The certifier searched past the shallow splits, went on from such a witness, and kept a part that
    /// looks at the first heaps.
    DeepSearch,
    FurtherSearch,
    EarlyPartner,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turns([usize; Turn::EarlyPartner as usize + 1]);

impl Turns {
    pub fn add(&mut self, other: Self) {
        for (count, more) in self.0.iter_mut().zip(other.0) {
            *count += more;
        }
    }
}

impl Index<Turn> for Turns {
    type Output = usize;

    fn index(&self, turn: Turn) -> &usize {
        &self.0[turn as usize]
    }
}

impl IndexMut<Turn> for Turns {
    fn index_mut(&mut self, turn: Turn) -> &mut usize {
        &mut self.0[turn as usize]
    }
}
