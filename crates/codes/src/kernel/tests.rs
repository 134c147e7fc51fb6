use deosil_base::Budget;
use fearless_simd::Level;

use super::*;
use crate::model::{Code, Game, Revealed};
use crate::testing::{random_words, rng};

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let others = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let others = [None];
    others.into_iter().flatten().chain([best, Level::baseline()]).collect()
}

fn games() -> Vec<Game> {
    let mut rng = rng();
    let pegs = [Game::bulls(4, 7), Game::mastermind(4, 5), Game::mastermind(6, 3), Game::mastermind(8, 2)];
    pegs.into_iter().map(Result::unwrap).chain((0..20).map(|_| random_words(&mut rng, 200, 100))).collect()
}

#[test]
fn lanes_give_the_plain_replies_and_the_plain_hard_mode() {
    let mut rng = rng();
    for game in games().iter().filter(|game| Planes::serve(game)) {
        let codes: Vec<Code> = (0..game.guesses() as Code).collect();
        let (mut planes, mut replies) =
            (Planes::new(game, &codes), vec![0; codes.len().next_multiple_of(LANES)]);
        for level in levels() {
            planes.level = level;
            let [one, other] = [(); 2].map(|()| game.symbols(codes[rng.usize(..codes.len())]));
            planes.replies_to(game, one, &mut replies);
            assert!(
                codes
                    .iter()
                    .all(|&code| game.reply(one, game.symbols(code)) == replies[code as usize].into())
            );
            planes.replies_from(game, one, &mut replies);
            assert!(
                codes
                    .iter()
                    .all(|&code| game.reply(game.symbols(code), one) == replies[code as usize].into())
            );
            let revealed = Revealed::default().after(game, one, game.reply(one, other));
            let allowed = planes.allowed(&revealed);
            assert!(codes.iter().all(|&code| revealed.allows(game.symbols(code))
                == (allowed[code as usize / 64] >> (code % 64) & 1 == 1)));
        }
    }
}

#[test]
fn scans_give_the_plain_bounds() {
    let mut rng = rng();
    for game in games().iter().filter(|game| game.secrets() > 2) {
        let (bare, all) = (Table::bare(game, game.secrets.clone()), Vec::from_iter(0..game.secrets() as Row));
        let mut table = bare.part(&all, None, &Budget::default()).unwrap();
        for (level, size) in
            levels().into_iter().flat_map(|level| [3, 6, 13, 40, 300].map(|size| (level, size)))
        {
            table.level = level;
            let mut rows = rng.choose_multiple(all.iter().copied(), size);
            rows.sort_unstable();
            // Counting tells the sizes of classes. Collisions tell as much only if no class is too large.
            let is_counted = game.replies() <= 32 && rows.len() > 12;
            let capacity = if is_counted {
                Capacity { branching: 5, left: [4, 5, u8::MAX][rng.usize(..3)] }
            } else {
                Capacity { branching: 999, left: [2, u8::MAX][rng.usize(..2)] }
            };
            let (mut fast, mut plain) = (Vec::new(), Vec::new());
            assert_eq!(
                table.bounds(&rows, None, capacity, &mut fast),
                bare.bounds(&rows, None, capacity, &mut plain)
            );
            assert_eq!(fast, plain);
            bare.bounds(&rows, None, Capacity { branching: 999, left: u8::MAX }, &mut plain);
            if let (loss, Some(column)) = table.least_loss(&rows, None, 0, u8::MAX) {
                assert_eq!(
                    [2 * rows.len() as u32 - 1 + u32::from(loss), plain[column as usize]],
                    [*plain.iter().min().unwrap(); 2]
                );
            } else {
                assert!(rows.len() > 250);
            }
        }
    }
}
