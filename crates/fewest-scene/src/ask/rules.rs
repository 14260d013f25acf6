//! From the options of rules to the engine's rules.

use fewest::{Cell, Rules};
use fewest_io::internal::Result;
use fewest_io::{Level, Message, Reporter};

use crate::load::with;
use crate::options::Options;
use crate::options::place::Place;
use crate::options::types::{Heading, Run};
use crate::places::locator::Locator;

/// The stops have been found already, since they are snapped or skipped as ends are.
pub(super) fn rules(options: &Options, stops: &[Cell], locator: Locator, report: Reporter) -> Result<Rules> {
    let mut rules = Rules::new().break_walls(options.break_walls.unwrap_or(0));
    rules = rules.collect(locator.cells(&options.collect, report)?).via(stops);
    if options.any_order && !stops.is_empty() {
        rules = rules.any_order();
    }
    rules = with(rules, options.turn, Rules::turn);
    rules = with(rules, options.facing, |rules, Heading(degrees)| rules.facing(degrees));
    rules = with(rules, options.arrive, |rules, Heading(degrees)| rules.arrive(degrees));
    rules = with(rules, options.max_turn, Rules::max_turn);
    if options.fewest_turns {
        rules = rules.fewest_turns();
    }
    if let Some(Run { least, most }) = options.run {
        rules = rules.run(least..=most);
    }
    if options.jump {
        rules = rules.jump();
    }
    for door in &options.door {
        let cells = part_of_door(&door.cells, "there is no such door", locator, report)?;
        rules = rules.door(cells, part_of_door(&door.keys, "it opens no door", locator, report)?);
    }
    Ok(rules)
}

/// One set of doors and keys may serve many levels, so a letter that this level lacks is no error.
fn part_of_door(place: &Place, consequence: &str, locator: Locator, report: Reporter) -> Result<Vec<Cell>> {
    let (Place::Letters(letters), false) = (place, locator.has_names_for_letters()) else {
        return locator.cells(place, report);
    };
    let info = locator.reader.info;
    let cells = info.cells_with_letters(letters)?;
    if let Some(letter) = locator.first_missing(letters, &cells) {
        report(
            Level::Warning.about(info.name(), Message::new(format_args!("no cell holds {letter:?}, so {consequence}"))),
        );
    }
    Ok(cells)
}
