//! From a [`RulesSpec`] to the engine's rules.

use fewest::{Cell, Rules};

use super::edges::Kind;
use super::locating::Locator;
use super::spec::{Place, RulesSpec};
use super::{Level, Tell, unused_option};
use crate::error::Result;
use crate::message::Message;

impl Locator<'_> {
    /// The stops have been found already, since they are snapped or skipped as ends are.
    pub(super) fn rules(self, spec: &RulesSpec, stops: &[Cell], tell: Tell) -> Result<Rules> {
        let RulesSpec {
            turn,
            facing,
            fewest_turns,
            run,
            doors,
            collect,
            break_walls,
            one_way,
            portals,
            jump,
            via,
            any_order,
        } = spec;
        let mut rules = Rules::new().break_walls(*break_walls).collect(self.cells(collect, tell)?).via(stops);
        match (*any_order, via.is_empty()) {
            (true, true) => tell(unused_option("any-order", "a question with no stops")),
            (true, false) if !stops.is_empty() => rules = rules.any_order(),
            _ => {}
        }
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
        for (from, to, cost) in self.pairs(portals, Kind::Portal, tell)? {
            rules = rules.portal(from, to, cost);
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
