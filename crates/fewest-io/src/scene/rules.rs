//! From a [`RulesSpec`] to the engine's rules.

use fewest::{Cell, Rules};

use super::locating::Locator;
use super::spec::{ARROWS, Place, RulesSpec};
use super::{Level, Tell, unused_option};
use crate::error::Result;
use crate::message::Message;

impl Locator<'_> {
    pub(super) fn rules(self, spec: &RulesSpec, tell: Tell) -> Result<Rules> {
        let RulesSpec { turn, facing, fewest_turns, run, doors, collect, break_walls, one_way, arrows, portals, jump } =
            spec;
        let mut rules = Rules::new().break_walls(*break_walls).collect(self.cells(collect, tell)?);
        if let Some(cost) = *turn {
            rules = rules.turn(cost);
        }
        if let Some(direction) = *facing {
            rules = rules.facing(direction);
            if turn.is_none() && run.is_none() && !fewest_turns {
                tell(unused_option("facing", "a question with no rule about turns or runs"));
            }
        }
        if *fewest_turns {
            rules = rules.fewest_turns();
        }
        if let Some((least, most)) = *run {
            rules = rules.run(least..=most);
        }
        if *jump {
            rules = rules.jump();
        }
        for door in doors {
            let cells = self.part_of_door(&door.cells, "there is no such door", tell)?;
            rules = rules.door(cells, self.part_of_door(&door.keys, "it opens no door", tell)?);
        }
        for (direction, places) in one_way {
            rules = rules.one_way(self.cells(places, tell)?, *direction);
        }
        for (arrow, direction) in ARROWS.into_iter().filter(|_| *arrows) {
            rules = rules.one_way(self.lettered(&arrow.to_string())?, direction);
        }
        for portal in portals {
            let mut end = |places| self.one_cell(places, tell).map_err(|error| error.about("a portal"));
            rules = rules.portal(end(&portal.from)?, end(&portal.to)?, portal.cost);
        }
        Ok(rules)
    }

    /// One set of doors and keys may serve many levels, so a letter that this one lacks is no error.
    fn part_of_door(self, places: &[Place], consequence: &str, tell: Tell) -> Result<Vec<Cell>> {
        let ([Place::Letters(letters)], []) = (places, &self.reader.info.named[..]) else {
            return self.cells(places, tell);
        };
        let cells = self.lettered(letters)?;
        if let Some(letter) = self.first_missing(letters, &cells) {
            tell(Level::Warning.about(
                &self.reader.info.name,
                Message::new(format_args!("no cell holds {letter:?}, so {consequence}")),
            ));
        }
        Ok(cells)
    }
}
