//! Values that pin the random numbers. If one changes, every seed gives another game.
//!
//! They come from a separate implementation of SplitMix64 and xoshiro256++.

use scn_engine::{Seed, Stream, derive_seed};
use scn_playtest::dice_stream;
use scn_playtest::sim::game_seed;

#[test]
fn seeds() {
    assert_eq!(derive_seed(0, 0), 0xe220a8397b1dcdaf);
    assert_eq!(derive_seed(u64::MAX, 5), 0xe4e5eb29dbd0321);
    assert_eq!(game_seed(Seed(1), 0), Seed(6753131800803418));
}

#[test]
fn a_stream() {
    let mut stream = Stream::new(1);
    assert_eq!(
        [(); 3].map(|()| stream.seed()),
        [0xf60fc56b2d1cefb1, 0x3df67cdd4dd5d3fd, 0xd5e873cac286a23a]
    );
}

#[test]
fn the_dice_of_a_game_from_any_point() {
    let faces = [6, 6, 3, 6, 5, 6, 1, 2, 5, 2, 1, 4];
    for thrown in [0, 5] {
        let mut dice = dice_stream(Seed(7), thrown);
        let found: Vec<usize> = (thrown..faces.len()).map(|_| dice.below(6) + 1).collect();
        assert_eq!(found, faces[thrown..]);
    }
}
