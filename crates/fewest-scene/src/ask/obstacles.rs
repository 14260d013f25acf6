//! Which of a map's options is what leaves a question with no path.

use fewest::{Map, Query, Slope};
use fewest_io::{Message, Setting};

use crate::load::LoadedMap;

/// Names the limits on slope and the sizes of an agent without which there would be a path, if there are any.
pub(super) fn why_no_path(loaded: &LoadedMap, query: &Query) -> Option<Message> {
    let given = restrictions(&loaded.map);
    let has_path_without = |lifted: &[&str]| {
        loaded.map_without(lifted).is_ok_and(|map| map.searcher().distance(query).is_ok_and(|cost| cost.is_some()))
    };
    if given.is_empty() || !has_path_without(&given) {
        return None;
    }
    let enough =
        Vec::from_iter(given.iter().copied().filter(|&option| given.len() == 1 || has_path_without(&[option])));
    let (options, between) = if enough.is_empty() { (given, " and ") } else { (enough, " or ") };
    let name = |message: Message, (index, option)| {
        message.then(if index == 0 { "" } else { between }).hint(option, Setting::Any)
    };
    Some(options.into_iter().enumerate().fold(Message::new("there would be a path without "), name))
}

fn restrictions(map: &Map) -> Vec<&'static str> {
    let all = [
        ("max_slope", map.max_slope().is_some()),
        ("max_climb", map.max_climb().is_some()),
        ("max_drop", map.max_drop().is_some()),
        ("slope", matches!(map.slope(), Some(Slope::Table(_)))),
        ("size", map.size() > 1),
        ("radius", map.radius() > 0.0),
    ];
    all.into_iter().filter(|&(_, is_given)| is_given).map(|(option, _)| option).collect()
}
