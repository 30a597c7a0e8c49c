//! Two coin-turning games. A move turns some coins of a row over, the rightmost from heads to tails.
//!
//! A row is the sum of its heads, each alone. So a head at place n is a heap of n, and a move on it
//! leaves the other coins that were turned.
//!
//! `cargo run --example coins`

use sprague::play::HeapGame;
use sprague::report::{Format, Listing};

/// Turn up to three coins. Places count from 0.
fn mock_turtles(place: u64) -> Vec<Vec<u64>> {
    let pairs = (0..place).flat_map(|b| (0..b).map(move |a| vec![a, b]));
    [vec![]].into_iter().chain((0..place).map(|a| vec![a])).chain(pairs).collect()
}

/// Turn any number of coins in a row. Places count from 1.
fn ruler(place: u64) -> Vec<Vec<u64>> {
    (1..=place).map(|leftmost| (leftmost..place).collect()).collect()
}

fn main() -> sprague::Result<()> {
    let mut turtles = HeapGame::new(mock_turtles).solver();
    println!("Mock Turtles: {:?}", turtles.values(9)?);
    for found in turtles.winning_moves(&[1, 4, 7], 10)?.moves {
        println!("With heads at 1, 4 and 7, turn {} and {:?}.", found.heap, found.to);
    }

    let mut ruler = HeapGame::new(ruler).solver();
    let values = &ruler.values(4)?[1..];
    Listing::new(Format::Bfile).write_values(std::io::stdout(), "Ruler", 1, values)?;
    Ok(())
}
